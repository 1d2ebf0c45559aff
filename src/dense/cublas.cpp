#include "dense/cublas.hpp"

#if HEDDLE_HAS_CUDA && __has_include(<cublas_v2.h>)

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include <cublas_v2.h>
#include <dlfcn.h>

#include <heddle/buffer.hpp>
#include <heddle/dense.hpp>
#include <heddle/detail/cuda_runtime.hpp>

namespace heddle::detail {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;  // as its manual recommends for Hopper

void* library() {
  static void* const loaded = [] {
    const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
    void* const found = dlopen(file.c_str(), RTLD_LAZY);
    return found != nullptr ? found : dlopen((HEDDLE_CUDA_LIBRARY_DIR "/" + file).c_str(), RTLD_LAZY);
  }();
  return loaded;
}

/// A function of the library, which throws if it fails.
template <class Signature>
class routine {
 public:
  explicit routine(const char* name) : name_(name), address_(reinterpret_cast<Signature*>(dlsym(library(), name))) {
    if (address_ == nullptr) throw unsupported_error("this cuBLAS has no ", name);
  }

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    const cublasStatus_t status = address_(arguments...);
    if (status == CUBLAS_STATUS_ALLOC_FAILED) throw out_of_memory(name_, " ran out of memory");
    if (status != CUBLAS_STATUS_SUCCESS) throw cuda_error(name_, " failed with status ", static_cast<int>(status));
  }

 private:
  const char* name_;
  Signature* address_;
};

using gemm_signature = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*,
                                      const void*, cudaDataType, int, const void*, cudaDataType, int, const void*,
                                      void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

/// One handle per device, which is never destroyed: at exit the runtime may be gone already. A handle holds its stream,
/// so a call keeps it to itself until it has enqueued its work.
struct session {
  routine<decltype(cublasCreate_v2)> create{"cublasCreate_v2"};
  routine<decltype(cublasSetStream_v2)> set_stream{"cublasSetStream_v2"};
  routine<decltype(cublasSetWorkspace_v2)> set_workspace{"cublasSetWorkspace_v2"};
  routine<decltype(cublasSetPointerMode_v2)> set_pointer_mode{"cublasSetPointerMode_v2"};
  routine<decltype(cublasSgemv_v2)> float_gemv{"cublasSgemv_v2"};
  routine<decltype(cublasDgemv_v2)> double_gemv{"cublasDgemv_v2"};
  routine<decltype(cublasSgemm_v2)> float_gemm{"cublasSgemm_v2"};
  routine<decltype(cublasDgemm_v2)> double_gemm{"cublasDgemm_v2"};
  routine<gemm_signature> any_gemm{"cublasGemmEx"};
  std::mutex mutex;
  std::map<int, cublasHandle_t> handles;
};

cublasOperation_t operation_of(const matrix_shape& shape) {
  return is_column_major(shape) ? CUBLAS_OP_N : CUBLAS_OP_T;
}

int leading_dimension(const matrix_shape& matrix) {
  const matrix_shape shape = is_column_major(matrix) ? matrix : matrix.transposed();
  return static_cast<int>(std::max({shape.columns > 1 ? shape.column_stride : 0, shape.rows, std::size_t{1}}));
}

/// The default mode of arithmetic never narrows to TF32. A product with a vector is faster by gemv.
template <class T, class Gemv, class Gemm>
void multiply_reals(const Gemv& gemv, const Gemm& gemm, cublasHandle_t handle, const any_matrix& a, const any_matrix& b,
                    const any_matrix& c, const gemm_scalars& scalars) {
  const auto* const alpha = static_cast<const T*>(scalars.alpha);
  const auto* const beta = static_cast<const T*>(scalars.beta);
  T* const output = const_cast<T*>(c.as<T>().data);
  if (c.columns == 1 && a.columns > 1 && b.row_stride == 1) {
    const matrix_shape stored = is_column_major(a) ? matrix_shape(a) : a.transposed();
    gemv(handle, operation_of(a), stored.rows, stored.columns, alpha, a.as<T>().data, leading_dimension(a),
         b.as<T>().data, 1, beta, output, 1);
  } else {
    gemm(handle, operation_of(a), operation_of(b), c.rows, c.columns, a.columns, alpha, a.as<T>().data,
         leading_dimension(a), b.as<T>().data, leading_dimension(b), beta, output, leading_dimension(c));
  }
}

}  // namespace

bool cublas_available() {
  return library() != nullptr;
}

void cublas_gemm(const context& ctx, const any_matrix& a, const any_matrix& b, const any_matrix& c,
                 const gemm_scalars& scalars) {
  // A matrix of one row is in both layouts, and gemv wants it as a column.
  if (!is_column_major(c) || (c.rows == 1 && c.columns > 1 && c.column_stride == 1)) {
    cublas_gemm(ctx, transposed_if(true, b), transposed_if(true, a), transposed_if(true, c), scalars);
    return;
  }
  static session blas;
  const device_scope scope(ctx.hardware().device);
  buffer<std::byte> workspace(ctx, workspace_bytes);
  const std::scoped_lock lock(blas.mutex);
  cublasHandle_t& handle = blas.handles[ctx.hardware().device];
  if (handle == nullptr) blas.create(&handle);

  blas.set_stream(handle, ctx.stream());
  blas.set_workspace(handle, workspace.data(), workspace.size());
  blas.set_pointer_mode(handle, scalars.are_on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  if (c.type == element_type_of<float>) {
    multiply_reals<float>(blas.float_gemv, blas.float_gemm, handle, a, b, c, scalars);
  } else if (c.type == element_type_of<double>) {
    multiply_reals<double>(blas.double_gemv, blas.double_gemm, handle, a, b, c, scalars);
  } else {
    blas.any_gemm(handle, operation_of(a), operation_of(b), c.rows, c.columns, a.columns, scalars.alpha, a.data,
                  CUDA_R_8I, leading_dimension(a), b.data, CUDA_R_8I, leading_dimension(b), scalars.beta,
                  const_cast<void*>(c.data), CUDA_R_32I, leading_dimension(c), CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
  }
}

}  // namespace heddle::detail

#else

namespace heddle::detail {

bool cublas_available() {
  return false;
}

void cublas_gemm(const context&, const any_matrix&, const any_matrix&, const any_matrix&, const gemm_scalars&) {
  throw unsupported_error("this build has no cuBLAS");
}

}  // namespace heddle::detail

#endif
