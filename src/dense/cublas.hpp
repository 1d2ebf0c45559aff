// cuBLAS, which is loaded when a product first needs it: it is optional, and hundreds of megabytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/any_span.hpp>
#include <heddle/context.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle::detail {

bool cublas_available();

inline bool is_column_major(const matrix_shape& shape) {
  return (shape.row_stride == 1 || shape.rows <= 1) && (shape.column_stride >= shape.rows || shape.columns <= 1);
}

/// It reads matrices in place, so one stride must be 1, and it counts in 32 bits.
inline bool cublas_takes(const matrix_shape& shape) {
  return (is_column_major(shape) || is_column_major(shape.transposed())) &&
         std::max({shape.rows, shape.columns, shape.row_stride, shape.column_stride}) <= INT32_MAX;
}

struct gemm_scalars {
  const void* alpha;
  const void* beta;
  bool are_on_device;
};

/// C = alpha A B + beta C, in float, in double, or from int8 to int32.
void cublas_gemm(const context& ctx, const any_matrix& a, const any_matrix& b, const any_matrix& c,
                 const gemm_scalars& scalars);

}  // namespace heddle::detail
