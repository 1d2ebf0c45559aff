// Takes the place of cuda_runtime.cpp in a build without the CUDA toolkit.
#include <heddle/error.hpp>

#include "core/runtime.hpp"

namespace heddle {

bool cuda_available() {
  return false;
}

std::shared_ptr<const detail::runtime> detail::make_cuda_runtime(cuda_stream, const cuda_options&) {
  throw unsupported_error("this build of heddle has no CUDA back end; rebuild it with the CUDA toolkit installed");
}

bool detail::is_device_memory(const void*) {
  return false;
}

}  // namespace heddle
