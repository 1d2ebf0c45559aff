#include <algorithm>
#include <functional>
#include <string_view>

#include <link.h>
#include <unistd.h>

#include <heddle/detail/cuda_runtime.hpp>

#include "core/cuda_pool.hpp"
#include "core/runtime.hpp"

extern "C" char end;  // from the linker: the heap starts after it

namespace heddle {
namespace detail {
namespace {

constexpr std::size_t least_shared_memory = std::size_t{48} * 1024;

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device), "read a device attribute");
  return value;
}

/// Why there is no GPU, or `cudaSuccess`. A machine with no driver reports `cudaErrorInsufficientDriver`.
cudaError_t find_gpu() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess && devices == 0 ? cudaErrorNoDevice : status;
}

bool driver_is_loaded() {
  const auto is_driver = [](dl_phdr_info* library, std::size_t, void*) {
    return static_cast<int>(std::string_view(library->dlpi_name).find("libcuda.so") != std::string_view::npos);
  };
  return dl_iterate_phdr(is_driver, nullptr) != 0;
}

class cuda_runtime final : public runtime {
 public:
  using runtime::runtime;

  std::string description() const override {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, hardware.device), "read the device's name");
    return properties.name;
  }

  std::size_t available_memory() const override {
    const device_scope scope(hardware.device);
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "read how much memory is free");
    return free;
  }

  void synchronize() const override {
    const device_scope scope(hardware.device);
    check_cuda(cudaStreamSynchronize(stream), "finish the work on the stream");
  }

  void copy_bytes(void* to, const void* from, std::size_t bytes) const override {
    const device_scope scope(hardware.device);
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
  }

  void fill_bytes(void* to, unsigned char value, std::size_t bytes) const override {
    const device_scope scope(hardware.device);
    check_cuda(cudaMemsetAsync(to, value, bytes, stream), "fill memory");
  }

  void require_reachable(std::string_view argument, const void* data) const override {
    const device_scope scope(hardware.device);
    cudaPointerAttributes where{};
    check_cuda(cudaPointerGetAttributes(&where, data), "look up a pointer");
    if (where.type == cudaMemoryTypeUnregistered) {
      // Where host and GPU share page tables, as on Grace Hopper, nothing is copied behind the caller's back.
      if (attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables, hardware.device) != 0) return;
      // Memory that is allocated during a capture has only an address until the graph runs, and looks the same.
      if (is_capturing(stream)) return;
      throw argument_error(argument, " is in host memory, which the CUDA back end cannot reach; ",
                           "copy it into a heddle::buffer, or use context::cpu()");
    }
    if (where.type == cudaMemoryTypeDevice && where.device != hardware.device) {
      throw argument_error(argument, " is on GPU ", where.device, " but the context is on GPU ", hardware.device);
    }
  }
};

}  // namespace

std::shared_ptr<const runtime> make_cuda_runtime(cuda_stream stream, const cuda_options& options) {
  if (options.shared_memory_limit != 0 && options.shared_memory_limit < least_shared_memory) {
    throw argument_error("shared_memory_limit is ", options.shared_memory_limit, " bytes; the least is ",
                         least_shared_memory);
  }
  if (const cudaError_t status = find_gpu(); status != cudaSuccess) {
    throw unsupported_error("there is no usable GPU: ", cudaGetErrorString(status));
  }

  hardware on{.backend = backend::cuda};
  check_cuda(cudaGetDevice(&on.device), "name the current device");
  on.processors = attribute(cudaDevAttrMultiProcessorCount, on.device);
  on.l2_cache = attribute(cudaDevAttrL2CacheSize, on.device);
  on.shared_memory = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, on.device);
  if (options.shared_memory_limit != 0) on.shared_memory = std::min(on.shared_memory, options.shared_memory_limit);
  return std::make_shared<cuda_runtime>(on, stream, options.memory ? options.memory : shared_pool(on.device));
}

bool is_device_memory(const void* data) {
  // Small arrays are mostly on the heap, and the lookups below would take as long as the work on them.
  if (std::less_equal<const void*>()(&end, data) && std::less<const void*>()(data, sbrk(0))) return false;
  // Without the driver there is no such memory, and asking would make a CPU-only program wait for it to start.
  if (!driver_is_loaded()) return false;
  cudaPointerAttributes where{};
  if (cudaPointerGetAttributes(&where, data) != cudaSuccess) cudaGetLastError();
  return where.type == cudaMemoryTypeDevice;
}

}  // namespace detail

bool cuda_available() {
  return detail::find_gpu() == cudaSuccess;
}

}  // namespace heddle
