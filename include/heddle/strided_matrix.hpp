// A dense matrix in any layout.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/any_span.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/view.hpp>

namespace heddle {

/// Strides count elements.
struct matrix_shape {
  std::size_t rows;
  std::size_t columns;
  std::size_t row_stride;
  std::size_t column_stride;

  template <class T, class Extents, class Layout>
    requires(Extents::rank() == 2)
  static matrix_shape of(cuda::std::mdspan<T, Extents, Layout> view) {
    return {static_cast<std::size_t>(view.extent(0)), static_cast<std::size_t>(view.extent(1)),
            static_cast<std::size_t>(view.stride(0)), static_cast<std::size_t>(view.stride(1))};
  }

  HEDDLE_HOST_DEVICE std::size_t offset_of(std::size_t row, std::size_t column) const {
    return row * row_stride + column * column_stride;
  }

  /// Whether a row's elements lie closer together than a column's.
  HEDDLE_HOST_DEVICE bool runs_by_row() const { return rows == 1 || (columns > 1 && column_stride <= row_stride); }

  /// How many elements there are from the first to the last.
  std::size_t reach() const { return rows == 0 || columns == 0 ? 0 : offset_of(rows - 1, columns - 1) + 1; }

  matrix_shape transposed() const { return {columns, rows, column_stride, row_stride}; }
};

/// Any `mdspan` of rank 2 converts to one.
template <class T>
struct strided_matrix : matrix_shape {
  using value_type = std::remove_const_t<T>;

  strided_matrix(T* first, matrix_shape shape) : matrix_shape(shape), data(first) {}

  template <class U, class Extents, class Layout>
    requires std::is_convertible_v<U (*)[], T (*)[]>
  strided_matrix(cuda::std::mdspan<U, Extents, Layout> view) : strided_matrix(view.data_handle(), of(view)) {}

  template <class U>
    requires std::is_same_v<const U, T>
  strided_matrix(strided_matrix<U> other) : strided_matrix(other.data, other) {}

  HEDDLE_HOST_DEVICE T& operator()(std::size_t row, std::size_t column) const { return data[offset_of(row, column)]; }
  HEDDLE_HOST_DEVICE T& operator[](std::size_t offset) const { return data[offset]; }

  named_bytes bytes(std::string_view name) const { return {name, data, reach() * sizeof(T)}; }

  T* data;
};

template <class T, class Extents, class Layout>
strided_matrix(cuda::std::mdspan<T, Extents, Layout>) -> strided_matrix<T>;

/// A matrix that is only read, and whose element type is a run-time value.
struct any_matrix : matrix_shape {
  any_matrix(const void* first, element_type elements, matrix_shape shape)
      : matrix_shape(shape), data(first), type(elements) {}

  template <number T>
  any_matrix(strided_matrix<T> matrix) : any_matrix(matrix.data, element_type_of<std::remove_const_t<T>>, matrix) {}

  template <number T, class Extents, class Layout>
  any_matrix(cuda::std::mdspan<T, Extents, Layout> view) : any_matrix(strided_matrix<T>(view)) {}

  /// `T` must be as wide as the elements are.
  template <class T>
  strided_matrix<const T> as() const {
    return {static_cast<const T*>(data), *this};
  }

  named_bytes bytes(std::string_view name) const { return {name, data, reach() * type.bytes}; }

  const void* data;
  element_type type;
};

namespace detail {

/// Throws unless `size` elements hold `rows` runs of `columns` that start `pitch` apart. The last needs no padding.
inline void check_pitch(std::size_t size, std::size_t rows, std::size_t columns, std::string_view name,
                        std::size_t pitch) {
  if (pitch < columns) throw argument_error(name, " is ", pitch, ", but must be at least ", columns);
  if (rows != 0 && columns != 0 && (size < columns || (size - columns) / pitch < rows - 1)) {
    throw argument_error(size, " elements do not hold ", rows, " runs of ", columns, " that start ", pitch, " apart");
  }
}

}  // namespace detail

/// Views `range` as `rows` x `columns`, with rows that start `leading` elements apart.
template <contiguous Range>
strided_matrix<element_of<Range>> row_major(Range&& range, std::size_t rows, std::size_t columns, std::size_t leading) {
  const auto elements = as_span(range);
  detail::check_pitch(elements.size(), rows, columns, "the leading dimension", leading);
  return {elements.data(), {rows, columns, leading, 1}};
}

template <contiguous Range>
auto row_major(Range&& range, std::size_t rows, std::size_t columns) {
  return strided_matrix(as_matrix(range, rows, columns));
}

template <class T>
strided_matrix<T> transposed(strided_matrix<T> matrix) {
  return {matrix.data, matrix.transposed()};
}

/// With columns that start `leading` elements apart.
template <contiguous Range>
auto column_major(Range&& range, std::size_t rows, std::size_t columns, std::size_t leading) {
  return transposed(row_major(range, columns, rows, leading));
}

template <contiguous Range>
auto column_major(Range&& range, std::size_t rows, std::size_t columns) {
  return column_major(as_span(range).first(row_major(range, rows, columns).reach()), rows, columns, rows);
}

}  // namespace heddle
