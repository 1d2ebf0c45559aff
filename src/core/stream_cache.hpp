#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <heddle/memory_resource.hpp>

namespace heddle::detail {

/// Keeps a few small blocks for the streams that freed them, so that a repeated call takes its scratch again. Going
/// through CUDA's pool adds 0.6 microseconds to a call's time on the device, and more on the host.
///
/// It lives as long as the process, and never touches a stream but the caller's: any other may have been destroyed.
class stream_cache final : public memory_resource {
 public:
  explicit stream_cache(std::shared_ptr<memory_resource> upstream) : upstream_(std::move(upstream)) {}

  void* allocate(std::size_t bytes, cuda_stream stream) override;
  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override;

 private:
  using stream_id = unsigned long long;

  struct block {
    void* memory;
    std::size_t bytes;
    std::optional<stream_id> idle_on;  ///< Empty while the block is in use.
  };

  static std::optional<stream_id> id_unless_capturing(cuda_stream stream);

  std::shared_ptr<memory_resource> upstream_;
  std::mutex mutex_;
  std::vector<block> blocks_;  ///< Oldest first.
};

}  // namespace heddle::detail
