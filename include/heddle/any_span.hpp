// A read-only array whose element type is a run-time value, so that a workload is one compiled function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <heddle/named_bytes.hpp>
#include <heddle/view.hpp>

namespace heddle {

enum class number_kind : std::uint8_t { unsigned_integer, signed_integer, floating_point, complex };

struct element_type {
  number_kind kind;
  std::size_t bytes;

  constexpr bool is_integer() const {
    return kind == number_kind::unsigned_integer || kind == number_kind::signed_integer;
  }

  friend constexpr bool operator==(const element_type&, const element_type&) = default;
};

template <class T>
concept number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t);

template <number T>
inline constexpr element_type element_type_of = {std::is_floating_point_v<T> ? number_kind::floating_point
                                                 : std::is_signed_v<T>       ? number_kind::signed_integer
                                                                             : number_kind::unsigned_integer,
                                                 sizeof(T)};

/// NumPy's name for the type, such as "uint8".
inline std::string name(element_type type) {
  const char* kind = type.kind == number_kind::complex          ? "complex"
                     : type.kind == number_kind::floating_point ? "float"
                     : type.kind == number_kind::signed_integer ? "int"
                                                                : "uint";
  return kind + std::to_string(8 * type.bytes);
}

class any_span {
 public:
  any_span(const void* data, std::size_t size, element_type type) : data_(data), size_(size), type_(type) {}

  template <contiguous Range>
    requires number<element_of<const Range>>
  any_span(const Range& range) : any_span(as_span(range).data(), range.size(), element_type_of<element_of<Range>>) {}

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * type_.bytes; }
  element_type type() const { return type_; }
  named_bytes bytes(std::string_view name) const { return {name, data_, size_bytes()}; }

  any_span first(std::size_t count) const { return {data_, count, type_}; }

  /// Reads the elements as `T`, which must be as wide as they are.
  template <class T>
  span<const T> as() const {
    return {static_cast<const T*>(data_), size_};
  }

 private:
  const void* data_;
  std::size_t size_;
  element_type type_;
};

namespace detail {

template <class T, class... Rest, class Visitor>
decltype(auto) visit_among(element_type type, Visitor&& visitor) {
  if (type == element_type_of<T>) return visitor(T{});
  if constexpr (sizeof...(Rest) == 0) {
    throw argument_error("there is no support for elements of type ", name(type));
  } else {
    return visit_among<Rest...>(type, visitor);
  }
}

}  // namespace detail

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <class Visitor>
decltype(auto) visit(element_type type, Visitor&& visitor) {
  return detail::visit_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t, std::int16_t,
                             std::int32_t, std::int64_t, float, double>(type, visitor);
}

}  // namespace heddle
