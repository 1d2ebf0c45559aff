#include "core/cuda_pool.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include <heddle/detail/cuda_runtime.hpp>

#include "core/stream_cache.hpp"

namespace heddle::detail {
namespace {

/// The pool keeps this much between calls, which covers their scratch, and gives the rest back when a stream waits.
constexpr std::uint64_t retained_bytes = std::uint64_t{1} << 30;

// The pool is never destroyed: at exit the runtime may be gone already, and the driver frees it with the process.
class cuda_pool final : public memory_resource {
 public:
  explicit cuda_pool(int device) : device_(device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    std::uint64_t threshold = retained_bytes;

    // The first context may be made while a stream is being captured, which by default forbids these calls.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t status = cudaMemPoolCreate(&pool_, &properties);
    if (status == cudaSuccess) status = cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &threshold);
    cudaThreadExchangeStreamCaptureMode(&mode);
    check_cuda(status, "create a memory pool");
  }

  void* allocate(std::size_t bytes, cuda_stream stream) override {
    const device_scope scope(device_);
    void* memory = nullptr;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream);
    if (status != cudaSuccess) check_cuda(status, "allocate " + std::to_string(bytes) + " bytes");
    return memory;
  }

  void deallocate(void* memory, std::size_t, cuda_stream stream) noexcept override {
    try {
      const device_scope scope(device_);
      check_cuda(cudaFreeAsync(memory, stream), "free memory");
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the runtime has shut down, or the next call will say so
    }
  }

 private:
  int device_;
  cudaMemPool_t pool_ = nullptr;
};

}  // namespace

std::shared_ptr<memory_resource> shared_pool(int device) {
  static std::mutex mutex;
  static std::map<int, std::shared_ptr<memory_resource>> pools;
  const std::scoped_lock lock(mutex);
  auto& pool = pools[device];
  if (!pool) pool = std::make_shared<stream_cache>(std::make_shared<cuda_pool>(device));
  return pool;
}

}  // namespace heddle::detail
