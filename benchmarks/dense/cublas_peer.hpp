// cuBLAS's products of floats or doubles, on the null stream.
#pragma once

#include <type_traits>

#include <cublas_v2.h>

#include <heddle/strided_matrix.hpp>

namespace heddle::bench {

inline cublasHandle_t blas_handle() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
    throw unsupported_error("cuBLAS did not start");
  return handle;
}

/// A has no padding, in either layout.
template <class T>
void cublas_gemv(strided_matrix<const T> a, const T* x, T* y) {
  const T one = 1;
  const T zero = 0;
  const bool by_row = a.column_stride == 1 && a.row_stride == a.columns;
  const auto stored_rows = static_cast<int>(by_row ? a.columns : a.rows);
  const auto stored_columns = static_cast<int>(by_row ? a.rows : a.columns);
  const auto call = [&](auto routine) {
    routine(blas_handle(), by_row ? CUBLAS_OP_T : CUBLAS_OP_N, stored_rows, stored_columns, &one, a.data, stored_rows,
            x, 1, &zero, y, 1);
  };
  if constexpr (std::is_same_v<T, float>) call(cublasSgemv);
  if constexpr (std::is_same_v<T, double>) call(cublasDgemv);
}

/// All three are row-major, with no padding.
template <class T>
void cublas_gemm(strided_matrix<const T> a, strided_matrix<const T> b, T* c) {
  const T one = 1;
  const T zero = 0;
  const auto m = static_cast<int>(a.rows);
  const auto k = static_cast<int>(a.columns);
  const auto n = static_cast<int>(b.columns);
  const auto call = [&](auto routine) {
    routine(blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.data, n, a.data, k, &zero, c, n);
  };
  if constexpr (std::is_same_v<T, float>) call(cublasSgemm);
  if constexpr (std::is_same_v<T, double>) call(cublasDgemm);
}

}  // namespace heddle::bench
