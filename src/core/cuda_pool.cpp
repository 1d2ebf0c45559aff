#include "core/cuda_pool.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include <heddle/detail/cuda_runtime.hpp>

#include "core/block_cache.hpp"

namespace heddle::detail {
namespace {

/// The pool keeps this much between calls, which covers their scratch, and gives the rest back when a stream waits.
constexpr std::uint64_t retained_bytes = std::uint64_t{1} << 30;

// It is never destroyed: at exit the runtime may be gone already, and the driver frees it with the process.
cudaMemPool_t make_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  std::uint64_t threshold = retained_bytes;
  cudaMemPool_t pool = nullptr;

  // The first context may be made while a stream is being captured, which by default forbids these calls.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaError_t status = cudaMemPoolCreate(&pool, &properties);
  if (status == cudaSuccess) status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  cudaThreadExchangeStreamCaptureMode(&mode);
  check_cuda(status, "create a memory pool");
  return pool;
}

class device_memory final : public memory_resource {
 public:
  device_memory(int device, bool is_pooled) : device_(device), pool_(make_pool(device)), is_pooled_(is_pooled) {}

  void* allocate(std::size_t bytes, cuda_stream stream) override {
    const device_scope scope(device_);
    void* memory = nullptr;
    const cudaError_t status =
        uses_pool(stream) ? cudaMallocFromPoolAsync(&memory, bytes, pool_, stream) : cudaMalloc(&memory, bytes);
    if (status != cudaSuccess) check_cuda(status, "allocate " + std::to_string(bytes) + " bytes");
    return memory;
  }

  void deallocate(void* memory, std::size_t, cuda_stream stream) noexcept override {
    try {
      const device_scope scope(device_);
      if (!uses_pool(stream)) check_cuda(cudaStreamSynchronize(stream), "finish the work on the stream");
      check_cuda(uses_pool(stream) ? cudaFreeAsync(memory, stream) : cudaFree(memory), "free memory");
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the runtime has shut down, or the next call will say so
    }
  }

 private:
  /// A graph can allocate only in stream order.
  bool uses_pool(cuda_stream stream) const { return is_pooled_ || is_capturing(stream); }

  int device_;
  cudaMemPool_t pool_;
  bool is_pooled_;
};

// A graph must own its scratch. An id, unlike a handle, is never used again, and tells per-thread streams apart.
block_cache::stream_id id_unless_capturing(cuda_stream stream) {
  unsigned long long id = 0;
  if (is_capturing(stream) || cudaStreamGetId(stream, &id) != cudaSuccess) return {};
  return id;
}

std::shared_ptr<memory_resource> make_memory(int device) {
  auto memory = std::make_shared<device_memory>(device, pools_memory());
  if (!pools_memory()) return memory;
  return std::make_shared<block_cache>(memory, block_cache::policy{1, std::size_t{32} << 20, id_unless_capturing});
}

}  // namespace

std::shared_ptr<memory_resource> shared_pool(int device) {
  static std::mutex mutex;
  static std::map<int, std::shared_ptr<memory_resource>> pools;
  const std::scoped_lock lock(mutex);
  auto& pool = pools[device];
  if (!pool) pool = make_memory(device);
  return pool;
}

}  // namespace heddle::detail
