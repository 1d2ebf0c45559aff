// Views of the caller's memory, and the adapter that makes them from containers.
#pragma once

#include <cstddef>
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

}  // namespace heddle
