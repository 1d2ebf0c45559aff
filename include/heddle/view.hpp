// Views of the caller's memory, and the adapter that makes them from containers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <cuda/std/mdspan>
#include <cuda/std/span>

#include <heddle/error.hpp>

namespace heddle {

template <class T>
using span = cuda::std::span<T>;

/// A dense row-major matrix.
template <class T>
using matrix_view = cuda::std::mdspan<T, cuda::std::dextents<std::size_t, 2>>;

namespace detail {

template <class T>
T* raw_pointer(T* pointer) {
  return pointer;
}

// Thrust's containers wrap their pointers.
template <class Pointer>
auto raw_pointer(const Pointer& pointer) -> decltype(pointer.get()) {
  return pointer.get();
}

}  // namespace detail

/// `std::vector`, `thrust::device_vector`, `heddle::buffer`, a span, or anything else with `data()` and `size()`.
template <class Range>
concept contiguous = requires(Range& range) {
  detail::raw_pointer(range.data());
  range.size();
};

template <contiguous Range>
using element_of = std::remove_pointer_t<decltype(detail::raw_pointer(std::declval<Range&>().data()))>;

template <contiguous Range>
span<element_of<Range>> as_span(Range&& range) {
  // Not braces, which a span of bools would take for a list of two.
  return span<element_of<Range>>(detail::raw_pointer(range.data()), static_cast<std::size_t>(range.size()));
}

/// A function parameter that takes any contiguous range of `T`. It never takes part in deducing `T`.
template <class T>
struct any_range_of : span<T> {
  template <contiguous Range>
    requires std::is_convertible_v<element_of<Range> (*)[], T (*)[]>
  any_range_of(Range&& range) : span<T>(as_span(range)) {}
};

template <class T>
using array_ref = std::type_identity_t<any_range_of<T>>;

/// Views all of `range` as `rows` x `columns`.
template <contiguous Range>
matrix_view<element_of<Range>> as_matrix(Range&& range, std::size_t rows, std::size_t columns) {
  const auto elements = as_span(range);
  std::size_t needed = 0;
  if (__builtin_mul_overflow(rows, columns, &needed) || needed != elements.size()) {
    throw argument_error("cannot view ", elements.size(), " elements as a ", rows, " x ", columns, " matrix");
  }
  return matrix_view<element_of<Range>>(elements.data(), rows, columns);
}

namespace detail {

/// An argument's name and bytes, for the checks at a public entry.
struct named_bytes {
  std::string_view name;
  const void* data;
  std::size_t size;
};

template <class T>
named_bytes bytes_of(std::string_view name, span<T> elements) {
  return {name, elements.data(), elements.size_bytes()};
}

inline void require_disjoint(const named_bytes& first, const named_bytes& second) {
  const auto a = reinterpret_cast<std::uintptr_t>(first.data);
  const auto b = reinterpret_cast<std::uintptr_t>(second.data);
  if (first.size != 0 && second.size != 0 && a < b + second.size && b < a + first.size) {
    throw argument_error(first.name, " and ", second.name, " overlap in memory");
  }
}

}  // namespace detail
}  // namespace heddle
