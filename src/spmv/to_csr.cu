#include <heddle/primitives/executor.hpp>

#include "spmv/strategies.hpp"
#include "spmv/to_csr_cpu.hpp"

#ifdef __CUDACC__
#include "spmv/to_csr_cuda.cuh"
#endif

namespace heddle {

template <sparse_offset Offset, real_or_complex T>
csr_matrix<T, Offset> to_csr(const context& ctx, const coo_view<T>& matrix) {
  detail::check_arrays(ctx, matrix);
  detail::check_coo_indices(ctx, "row", matrix.row_indices, matrix.rows);
  detail::check_coo_indices(ctx, "column", matrix.column_indices, matrix.columns);
  return with_executor(ctx, [&](const auto& exec) { return detail::convert<Offset>(exec, matrix); });
}

#define HEDDLE_INSTANTIATE(T, Offset) \
  template csr_matrix<T, Offset> to_csr<Offset, T>(const context&, const coo_view<T>&);
HEDDLE_FOR_ALL_CSR(HEDDLE_INSTANTIATE)

}  // namespace heddle
