#include <algorithm>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/error.hpp>
#include <heddle/primitives/private_bins_grid.hpp>

namespace heddle::detail {
namespace {

/// Up to this many tiles do better in one block, without a barrier across the grid.
constexpr std::size_t busy_warps = 12;

}  // namespace

std::size_t most_private_bins(const hardware& on, std::size_t bin_bytes) {
  return on.shared_memory / bin_bytes * on.processors;
}

private_bins_grid plan_private_bins(const hardware& on, std::size_t samples, std::size_t bins, std::size_t bin_bytes) {
  if (bins > most_private_bins(on, bin_bytes)) {
    throw unsupported_error("privatized holds at most ", most_private_bins(on, bin_bytes), " bins of ", bin_bytes,
                            " bytes, not ", bins);
  }
  const auto processors = static_cast<std::size_t>(on.processors);
  const std::size_t capacity = on.shared_memory / bin_bytes;
  const std::size_t tiles = samples / shared_scatter_tile + 1;

  // Narrow slices leave room for enough warps, and spare multiprocessors share the work of clearing and merging.
  const std::size_t for_room = bins > capacity ? ceil_div(bins * busy_warps, capacity) : 1;
  const std::size_t spare = std::min(processors / ceil_div(tiles, busy_warps), ceil_div(bins, std::size_t{1024}));
  const std::size_t slice_size = ceil_div(bins, std::min(std::max(for_room, spare), processors));
  const std::size_t slices = ceil_div(bins, slice_size);

  const std::size_t most_warps = std::min<std::size_t>(capacity / slice_size, shared_scatter_warps);
  const std::size_t blocks = std::min(ceil_div(tiles, std::min(most_warps, busy_warps)), processors / slices);
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  return {narrow(slices), narrow(slice_size), narrow(blocks), narrow(std::min(ceil_div(tiles, blocks), most_warps))};
}

}  // namespace heddle::detail
