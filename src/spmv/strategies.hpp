// The compiled strategies. Their arguments have been checked.
#pragma once

#include <limits>

#include <heddle/spmv.hpp>

namespace heddle::detail {

/// `segmented`, and the three with a fixed number of lanes per row.
template <class T, class Offset>
void multiply_by_row(const context& ctx, spmv_strategy strategy, const csr_view<T, Offset>& matrix, const T* x,
                     const scale_into<T>& y);

/// `sort`, `privatized`, `atomic` and `serial`, for CSR or COO.
template <class T, class Matrix>
void multiply_scattered(const context& ctx, spmv_strategy strategy, const Matrix& matrix, bool transpose, const T* x,
                        const scale_into<T>& y);

/// Throws `argument_error`, naming the first entry whose index is out of range. Blocks.
void check_coo_indices(const context& ctx, std::string_view side, span<const std::int32_t> indices, std::size_t size);

/// The arrays for `entries` entries in the shape of `like`, not yet filled.
template <class T, class Offset>
csr_matrix<T, Offset> allocate_csr(const context& ctx, const coo_view<T>& like, std::size_t entries) {
  if (entries > std::numeric_limits<Offset>::max()) throw argument_error(entries, " entries need 64-bit offsets");
  return {like.rows, like.columns, {ctx, like.rows + 1}, {ctx, entries}, {ctx, entries}};
}

}  // namespace heddle::detail

// Calls X(T, Offset) for each compiled type of CSR matrix.
#define HEDDLE_FOR_BOTH_OFFSETS(X, T) X(T, std::int32_t) X(T, std::int64_t)
#define HEDDLE_FOR_REAL_CSR(X) HEDDLE_FOR_BOTH_OFFSETS(X, float) HEDDLE_FOR_BOTH_OFFSETS(X, double)
#define HEDDLE_FOR_ALL_CSR(X)                           \
  HEDDLE_FOR_REAL_CSR(X)                                \
  HEDDLE_FOR_BOTH_OFFSETS(X, cuda::std::complex<float>) \
  HEDDLE_FOR_BOTH_OFFSETS(X, cuda::std::complex<double>)
