#include "spmv/cusparse.hpp"

#include <algorithm>

#include "spmv/cusparse_peer.hpp"

namespace heddle::bench {
namespace {

/// `describe` fills in a matrix descriptor.
template <class T, class Describe>
double time_algorithm(spmv_job<T>& job, Describe describe, cusparseSpMVAlg_t algorithm, bool preprocess = false,
                      bool transpose = false) {
  auto& vectors = job.vectors(transpose);
  const auto run =
      cusparse_spmv<T>(job.ctx, describe, as_span(vectors.x), as_span(vectors.y), {algorithm, preprocess, transpose});
  return job.time([&](auto&, auto&) { run(); }, transpose);
}

template <class T>
double time_sliced_ell(spmv_job<T>& job) {
  constexpr std::size_t height = 32;
  const datasets::sparse_pattern& pattern = job.pattern;
  std::vector<std::int32_t> starts{0};
  for (std::size_t first = 0; first < pattern.rows; first += height) {
    std::size_t width = 0;
    for (std::size_t row = first; row < std::min(first + height, pattern.rows); ++row) {
      width = std::max<std::size_t>(width, pattern.offsets[row + 1] - pattern.offsets[row]);
    }
    if (starts.back() + width * height > 3 * pattern.entries()) throw unsupported_error("too much padding");
    starts.push_back(static_cast<std::int32_t>(starts.back() + width * height));
  }
  std::vector<std::int32_t> indices(starts.back(), -1);
  std::vector<T> values(starts.back());
#pragma omp parallel for
  for (std::size_t row = 0; row < pattern.rows; ++row) {
    for (std::int32_t i = pattern.offsets[row]; i < pattern.offsets[row + 1]; ++i) {
      const std::size_t slot = starts[row / height] + (i - pattern.offsets[row]) * height + row % height;
      indices[slot] = pattern.indices[i];
      values[slot] = job.values[i];
    }
  }

  buffer stored_starts(job.ctx, starts);
  buffer stored_indices(job.ctx, indices);
  buffer stored_values(job.ctx, values);
  const auto describe = [&](cusparseSpMatDescr_t* matrix) {
    return cusparseCreateSlicedEll(matrix, pattern.rows, pattern.columns, pattern.entries(), values.size(), height,
                                   stored_starts.data(), stored_indices.data(), stored_values.data(),
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  };
  return time_algorithm(job, describe, CUSPARSE_SPMV_SELL_ALG1);
}

}  // namespace

template <class T>
double time_cusparse(spmv_job<T>& job, cusparse_product product) {
  csr_matrix<T>& stored = job.matrix;
  const auto csr = describe_csr(stored.view());
  const auto coo = [&](cusparseSpMatDescr_t* matrix) {
    return cusparseCreateCoo(matrix, stored.rows, stored.columns, stored.values.size(),
                             const_cast<std::int32_t*>(job.coordinates().row_indices.data()),
                             stored.column_indices.data(), stored.values.data(), CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  };
  if (product == cusparse_product::sliced_ell) return time_sliced_ell(job);
  if (product == cusparse_product::coo) return time_algorithm(job, coo, CUSPARSE_SPMV_COO_ALG1);
  if (product == cusparse_product::csr_transposed) return time_algorithm(job, csr, CUSPARSE_SPMV_CSR_ALG1, false, true);
  const bool preprocess = product == cusparse_product::csr_preprocessed;
  return std::min(time_algorithm(job, csr, CUSPARSE_SPMV_CSR_ALG1, preprocess),
                  time_algorithm(job, csr, CUSPARSE_SPMV_CSR_ALG2, preprocess));
}

template double time_cusparse(spmv_job<float>&, cusparse_product);
template double time_cusparse(spmv_job<double>&, cusparse_product);

}  // namespace heddle::bench
