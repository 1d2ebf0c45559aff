#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <heddle/memory_resource.hpp>

namespace heddle::detail {

/// False under HEDDLE_NO_POOL=1, where every block is fresh from the system, so that a sanitizer sees its bounds.
bool pools_memory();

/// Keeps a few blocks for the streams that freed them, so that a repeated call takes its scratch again. Going through
/// CUDA's pool adds 0.6 microseconds to a call's time on the device, and the heap has its pages faulted in anew.
///
/// It lives as long as the process, and never touches a stream but the caller's: any other may have been destroyed.
class block_cache final : public memory_resource {
 public:
  using stream_id = std::optional<unsigned long long>;

  struct policy {
    std::size_t least_bytes;
    std::size_t most_bytes;
    stream_id (*identify)(cuda_stream);  ///< Gives nothing for a stream whose blocks must not be kept.
  };

  block_cache(std::shared_ptr<memory_resource> upstream, const policy& kept)
      : upstream_(std::move(upstream)), kept_(kept) {}

  void* allocate(std::size_t bytes, cuda_stream stream) override;
  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override;

 private:
  struct block {
    void* memory;
    std::size_t bytes;
    stream_id idle_on;  ///< Empty while the block is in use.
  };

  bool keeps(std::size_t bytes) const { return bytes >= kept_.least_bytes && bytes <= kept_.most_bytes; }

  std::shared_ptr<memory_resource> upstream_;
  policy kept_;
  std::mutex mutex_;
  std::vector<block> blocks_;  ///< Oldest first.
};

}  // namespace heddle::detail
