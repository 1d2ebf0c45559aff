#include "core/stream_cache.hpp"

#include <algorithm>

#include <heddle/detail/cuda_runtime.hpp>

namespace heddle::detail {
namespace {

constexpr std::size_t max_blocks = 16;
constexpr std::size_t max_block_bytes = std::size_t{32} << 20;

}  // namespace

// A graph must own its scratch. An id, unlike a handle, is never used again, and tells per-thread streams apart.
std::optional<stream_cache::stream_id> stream_cache::id_unless_capturing(cuda_stream stream) {
  stream_id id = 0;
  if (is_capturing(stream) || cudaStreamGetId(stream, &id) != cudaSuccess) return {};
  return id;
}

void* stream_cache::allocate(std::size_t bytes, cuda_stream stream) {
  const auto id = bytes <= max_block_bytes ? id_unless_capturing(stream) : std::nullopt;
  if (!id) return upstream_->allocate(bytes, stream);

  // Only an exact fit, so that a sanitizer still sees an access past the end.
  const std::scoped_lock lock(mutex_);
  const auto fit = std::ranges::find_if(blocks_, [&](const block& b) { return b.idle_on == id && b.bytes == bytes; });
  if (fit != blocks_.end()) {
    fit->idle_on.reset();
    return fit->memory;
  }

  if (blocks_.size() == max_blocks) {
    // A block that is forgotten while in use goes upstream when it is freed.
    const auto oldest = std::ranges::find_if(blocks_, [&](const block& b) { return !b.idle_on || b.idle_on == id; });
    if (oldest == blocks_.end()) return upstream_->allocate(bytes, stream);
    if (oldest->idle_on) upstream_->deallocate(oldest->memory, oldest->bytes, stream);
    blocks_.erase(oldest);
  }
  blocks_.reserve(max_blocks);
  blocks_.push_back({upstream_->allocate(bytes, stream), bytes, {}});
  return blocks_.back().memory;
}

void stream_cache::deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept {
  const std::scoped_lock lock(mutex_);
  if (const auto known = std::ranges::find(blocks_, memory, &block::memory); known != blocks_.end()) {
    known->idle_on = id_unless_capturing(stream);
    if (known->idle_on) return;
    blocks_.erase(known);
  }
  upstream_->deallocate(memory, bytes, stream);
}

}  // namespace heddle::detail
