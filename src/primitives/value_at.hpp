#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/any_span.hpp>
#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// An element of an array of real numbers whose type is a run-time value.
HEDDLE_HOST_DEVICE inline double value_at(const void* data, element_type type, std::size_t index) {
  const auto as = [&]<class T>(T) { return static_cast<double>(static_cast<const T*>(data)[index]); };
  if (type.kind == number_kind::floating_point) return type.bytes == sizeof(float) ? as(float{}) : as(double{});
  const bool is_signed = type.kind == number_kind::signed_integer;
  if (type.bytes == 4) return is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
  if (type.bytes == 8) return is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
  if (type.bytes == 2) return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
  return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
}

}  // namespace heddle::detail
