// cuBLAS, which is loaded when a product first needs it: it is optional, and hundreds of megabytes.
#pragma once

#include <cstddef>

#include <heddle/any_span.hpp>
#include <heddle/context.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle::detail {

bool cublas_available();

inline bool is_column_major(const matrix_shape& shape) {
  return (shape.row_stride == 1 || shape.rows <= 1) && (shape.column_stride >= shape.rows || shape.columns <= 1);
}

struct gemm_scalars {
  const void* alpha;
  const void* beta;
  bool are_on_device;
};

/// C = alpha A B + beta C, in float, in double, or from int8 to int32. Each matrix, or its transpose, is column-major.
void cublas_gemm(const context& ctx, const any_matrix& a, const any_matrix& b, const any_matrix& c,
                 const gemm_scalars& scalars);

}  // namespace heddle::detail
