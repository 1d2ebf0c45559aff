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

/// What its manual recommends for Hopper is 32 MiB, but this much is cached between calls.
constexpr std::size_t workspace_bytes = std::size_t{16} << 20;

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

using gemm_signature = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, std::int64_t, std::int64_t,
                                      std::int64_t, const void*, const void*, cudaDataType, std::int64_t, const void*,
                                      cudaDataType, std::int64_t, const void*, const void*, cudaDataType, std::int64_t,
                                      cublasComputeType_t, cublasGemmAlgo_t);

/// One handle per device, which is never destroyed: at exit the runtime may be gone already. A handle holds its stream,
/// so a call keeps it to itself until it has enqueued its work.
struct session {
  routine<decltype(cublasCreate_v2)> create{"cublasCreate_v2"};
  routine<decltype(cublasSetStream_v2)> set_stream{"cublasSetStream_v2"};
  routine<decltype(cublasSetWorkspace_v2)> set_workspace{"cublasSetWorkspace_v2"};
  routine<decltype(cublasSetPointerMode_v2)> set_pointer_mode{"cublasSetPointerMode_v2"};
  routine<gemm_signature> gemm{"cublasGemmEx_64"};
  std::mutex mutex;
  std::map<int, cublasHandle_t> handles;
};

cudaDataType data_type(element_type type) {
  if (type.is_integer()) return type.bytes == 1 ? CUDA_R_8I : CUDA_R_32I;
  return type.bytes == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;
}

cublasOperation_t operation_of(const matrix_shape& shape) {
  return is_column_major(shape) ? CUBLAS_OP_N : CUBLAS_OP_T;
}

std::int64_t leading_dimension(const matrix_shape& matrix) {
  const matrix_shape shape = is_column_major(matrix) ? matrix : matrix.transposed();
  return static_cast<std::int64_t>(std::max({shape.columns > 1 ? shape.column_stride : 0, shape.rows, std::size_t{1}}));
}

}  // namespace

bool cublas_available() {
  return library() != nullptr;
}

void cublas_gemm(const context& ctx, const any_matrix& a, const any_matrix& b, const any_matrix& c,
                 const gemm_scalars& scalars) {
  if (!is_column_major(c)) {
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
  // None of these computes in a narrower type, such as TF32.
  const cublasComputeType_t precision = c.type.is_integer()             ? CUBLAS_COMPUTE_32I
                                        : c.type.bytes == sizeof(float) ? CUBLAS_COMPUTE_32F
                                                                        : CUBLAS_COMPUTE_64F;
  blas.gemm(handle, operation_of(a), operation_of(b), c.rows, c.columns, a.columns, scalars.alpha, a.data,
            data_type(a.type), leading_dimension(a), b.data, data_type(b.type), leading_dimension(b), scalars.beta,
            c.data, data_type(c.type), leading_dimension(c), precision, CUBLAS_GEMM_DEFAULT);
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
