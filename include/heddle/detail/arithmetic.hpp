#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

template <class T>
HEDDLE_HOST_DEVICE constexpr T ceil_div(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
HEDDLE_HOST_DEVICE constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return ceil_div(value, multiple) * multiple;
}

struct index_range {
  std::size_t first;
  std::size_t size;

  HEDDLE_HOST_DEVICE constexpr std::size_t last() const { return first + size; }
};

/// Part `part` of [0, size) cut into `parts` pieces whose sizes differ by at most one.
HEDDLE_HOST_DEVICE constexpr index_range even_share(std::size_t size, std::size_t part, std::size_t parts) {
  const std::size_t base = size / parts;
  const std::size_t longer = size % parts;
  return {part * base + (part < longer ? part : longer), base + (part < longer ? 1 : 0)};
}

}  // namespace heddle::detail
