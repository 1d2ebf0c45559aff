// Sparse matrices: views, the check of their structure, and the conversion between them. Indices count from 0.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/std/complex>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/scalar.hpp>
#include <heddle/view.hpp>

namespace heddle {

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept real_or_complex =
    real<T> || std::same_as<T, cuda::std::complex<float>> || std::same_as<T, cuda::std::complex<double>>;

template <class T>
concept sparse_offset = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t>;

inline constexpr std::size_t max_sparse_side = INT32_MAX - 1;

/// Row r has the entries from `row_offsets[r]` up to `row_offsets[r + 1]`, in any order. Repeated columns add up.
template <sparse_offset Offset>
struct csr_pattern {
  std::size_t rows;
  std::size_t columns;
  span<const Offset> row_offsets;
  span<const std::int32_t> column_indices;
};

template <class T, sparse_offset Offset = std::int32_t>
struct csr_view : csr_pattern<Offset> {
  span<const T> values;
};

/// Entries in any order. Repeated positions add up.
template <class T>
struct coo_view {
  std::size_t rows;
  std::size_t columns;
  span<const std::int32_t> row_indices;
  span<const std::int32_t> column_indices;
  span<const T> values;
};

template <contiguous Offsets, contiguous Values>
auto as_csr(std::size_t rows, std::size_t columns, const Offsets& row_offsets,
            array_ref<const std::int32_t> column_indices, const Values& values) {
  return csr_view<std::remove_const_t<element_of<Values>>, std::remove_const_t<element_of<Offsets>>>{
      {rows, columns, as_span(row_offsets), column_indices}, as_span(values)};
}

template <contiguous Values>
auto as_coo(std::size_t rows, std::size_t columns, array_ref<const std::int32_t> row_indices,
            array_ref<const std::int32_t> column_indices, const Values& values) {
  return coo_view<std::remove_const_t<element_of<Values>>>{rows, columns, row_indices, column_indices, as_span(values)};
}

/// Owns the arrays of a `csr_view`.
template <class T, sparse_offset Offset = std::int32_t>
struct csr_matrix {
  std::size_t rows;
  std::size_t columns;
  buffer<Offset> row_offsets;
  buffer<std::int32_t> column_indices;
  buffer<T> values;

  csr_view<T, Offset> view() const { return as_csr(rows, columns, row_offsets, column_indices, values); }
};

/// Throws `argument_error`, naming the first bad row, unless the offsets rise from 0 to the number of entries and every
/// column index is in range. Blocks.
template <sparse_offset Offset>
void check_csr(const context& ctx, const csr_pattern<Offset>& matrix);

/// Sorts the entries by row and column, and sums those that share a position. Checks the indices. Blocks.
template <sparse_offset Offset = std::int32_t, real_or_complex T>
csr_matrix<T, Offset> to_csr(const context& ctx, const coo_view<T>& matrix);

namespace detail {

void check_sides(std::size_t rows, std::size_t columns);
void check_per_entry(std::string_view name, std::size_t size, std::size_t entries);
void check_vectors(std::size_t rows, std::size_t columns, std::size_t x_size, std::size_t y_size);

template <sparse_offset Offset>
void check_lengths(const csr_pattern<Offset>& matrix);

/// The checks that need no look at the data: lengths, limits and memory. `output` must overlap none of the arrays.
template <class T, class Offset>
void check_arrays(const context& ctx, const csr_view<T, Offset>& matrix, const named_bytes& output = {}) {
  check_lengths<Offset>(matrix);
  check_per_entry("values", matrix.values.size(), matrix.column_indices.size());
  check_memory(ctx,
               {bytes_of("row_offsets", matrix.row_offsets), bytes_of("column_indices", matrix.column_indices),
                bytes_of("values", matrix.values)},
               {output});
}

template <class T>
void check_arrays(const context& ctx, const coo_view<T>& matrix, const named_bytes& output = {}) {
  check_sides(matrix.rows, matrix.columns);
  check_per_entry("row_indices", matrix.row_indices.size(), matrix.column_indices.size());
  check_per_entry("values", matrix.values.size(), matrix.column_indices.size());
  check_memory(ctx,
               {bytes_of("row_indices", matrix.row_indices), bytes_of("column_indices", matrix.column_indices),
                bytes_of("values", matrix.values)},
               {output});
}

/// Checks the other arguments of a product with a matrix of this shape.
template <class T>
void check_operands(const context& ctx, std::size_t rows, std::size_t columns, span<const T> x, span<T> y,
                    const scalar<T>& alpha, const scalar<T>& beta) {
  check_vectors(rows, columns, x.size(), y.size());
  check_memory(ctx, {bytes_of("x", x), alpha.bytes("alpha"), beta.bytes("beta")}, {bytes_of("y", y)});
}

}  // namespace detail
}  // namespace heddle
