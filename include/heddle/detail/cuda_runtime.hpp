// Error checks and device selection around the CUDA runtime.
#pragma once

#include <string_view>

#include <cuda_runtime_api.h>

#include <heddle/error.hpp>

namespace heddle {

/// Throws `cuda_error` or `out_of_memory` unless it succeeded. `action` completes "CUDA could not ...".
inline void check_cuda(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  if (status == cudaErrorMemoryAllocation) throw out_of_memory("CUDA could not ", action, ": out of memory");
  throw cuda_error("CUDA could not ", action, ": ", cudaGetErrorString(status));
}

namespace detail {

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess && status != cudaStreamCaptureStatusNone;
}

/// Makes a device current for as long as it lives.
class device_scope {
 public:
  explicit device_scope(int device) : device_(device) {
    check_cuda(cudaGetDevice(&previous_), "name the current device");
    if (previous_ != device_) check_cuda(cudaSetDevice(device_), "select the context's device");
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (previous_ != device_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_ = 0;
};

}  // namespace detail
}  // namespace heddle
