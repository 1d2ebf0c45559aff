// cuSPARSE's product on the null stream, with its descriptors and scratch made beforehand.
#pragma once

#include <functional>
#include <memory>

#include <cusparse.h>

#include <heddle/sparse.hpp>

namespace heddle::bench {

inline void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw error("cuSPARSE: ", cusparseGetErrorString(status));
}

inline cusparseHandle_t sparse_handle() {
  static cusparseHandle_t shared = nullptr;
  if (shared == nullptr) check_cusparse(cusparseCreate(&shared));
  return shared;
}

template <class T>
inline constexpr cudaDataType data_type =
    real<T> ? (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F) : (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F);

template <class T>
auto describe_csr(const csr_view<T>& stored) {
  return [=](cusparseSpMatDescr_t* matrix) {
    return cusparseCreateCsr(
        matrix, stored.rows, stored.columns, stored.values.size(), const_cast<std::int32_t*>(stored.row_offsets.data()),
        const_cast<std::int32_t*>(stored.column_indices.data()), const_cast<T*>(stored.values.data()),
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  };
}

struct cusparse_options {
  cusparseSpMVAlg_t algorithm;
  bool preprocess = false;
  bool transpose = false;
};

/// Returns a function that sets y to alpha A x. `describe` fills in A's descriptor.
template <class T, class Describe>
std::function<void()> cusparse_spmv(const context& ctx, Describe describe, span<T> x, span<T> y,
                                    const cusparse_options& options, T alpha = 1) {
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t from = nullptr;
  cusparseDnVecDescr_t to = nullptr;
  check_cusparse(describe(&matrix));
  check_cusparse(cusparseCreateDnVec(&from, x.size(), x.data(), data_type<T>));
  check_cusparse(cusparseCreateDnVec(&to, y.size(), y.data(), data_type<T>));
  const std::shared_ptr<void> clean_up(nullptr, [=](void*) {
    cusparseDestroySpMat(matrix);
    cusparseDestroyDnVec(from);
    cusparseDestroyDnVec(to);
  });

  const auto call = [=](auto function, auto last) {
    const T zero = 0;
    const auto operation = options.transpose ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
    check_cusparse(
        function(sparse_handle(), operation, &alpha, matrix, from, &zero, to, data_type<T>, options.algorithm, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const auto scratch = std::make_shared<buffer<std::byte>>(ctx, bytes + 1);
  if (options.preprocess) call(cusparseSpMV_preprocess, scratch->data());
  return [call, scratch, clean_up] { call(cusparseSpMV, scratch->data()); };
}

}  // namespace heddle::bench
