#include "core/block_cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace heddle::detail {
namespace {

constexpr std::size_t max_blocks = 16;

}  // namespace

bool pools_memory() {
  const char* const no_pool = std::getenv("HEDDLE_NO_POOL");
  return no_pool == nullptr || std::string_view(no_pool) != "1";
}

void* block_cache::allocate(std::size_t bytes, cuda_stream stream) {
  const stream_id id = keeps(bytes) ? kept_.identify(stream) : std::nullopt;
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

void block_cache::deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept {
  if (keeps(bytes)) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = std::ranges::find(blocks_, memory, &block::memory); known != blocks_.end()) {
      known->idle_on = kept_.identify(stream);
      if (known->idle_on) return;
      blocks_.erase(known);
    }
  }
  upstream_->deallocate(memory, bytes, stream);
}

}  // namespace heddle::detail
