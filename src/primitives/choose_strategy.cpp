// What `automatic` picks for counts and for scatters. The thresholds are read off the map in docs/sort-or-atomics.md.
#include <algorithm>

#include <heddle/count_strategy.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/private_bins_grid.hpp>
#include <heddle/primitives/shared_layout.hpp>
#include <heddle/scatter_strategy.hpp>

namespace heddle {
namespace {

constexpr std::size_t few_bins = 1 << 15;                 // merging these by atomics costs less than a second phase
constexpr std::size_t privatized_from_samples = 1 << 21;  // below this, the second phase does not pay either
constexpr std::size_t few_passes = 5;                     // as long as partitioning takes
constexpr std::size_t few_reads = 1'300'000;              // these take less than its barriers
constexpr std::size_t few_samples = 1 << 18;              // so do these as atomics, even in one bin

constexpr std::size_t enough_warps = 4;
constexpr std::size_t one_warp_samples = 1 << 19;
constexpr std::size_t few_steps = 10;  // of each warp over its tiles, which take less than a sort's launches

count_strategy choose_for_cuda(const hardware& on, std::size_t samples, std::size_t bins, std::size_t groups) {
  if (groups == 1 && bins > few_bins && bins <= detail::packed_layout::capacity(on.shared_memory) &&
      samples >= privatized_from_samples) {
    return count_strategy::privatized;
  }
  const std::size_t passes = detail::ceil_div(bins / groups, detail::wide_layout::capacity(on.shared_memory));
  const bool fits_one_wave = passes <= static_cast<std::size_t>(on.processors);
  if (passes <= few_passes || (fits_one_wave && passes * samples <= few_reads)) return count_strategy::multi_pass;
  return samples <= few_samples ? count_strategy::merged_atomics : count_strategy::partition;
}

count_strategy choose_for_cpu(const hardware& on, std::size_t samples, std::size_t bins, std::size_t groups) {
  if (groups > 1 && groups >= static_cast<std::size_t>(on.processors)) return count_strategy::multi_pass;
  // Private copies of the bins pay once there are samples enough for two of them.
  return samples >= bins || (on.processors == 1 && 4 * samples >= bins) ? count_strategy::privatized
                                                                        : count_strategy::multi_pass;
}

}  // namespace

count_strategy choose_count_strategy(const hardware& on, std::size_t samples, std::size_t bins, std::size_t groups) {
  if (groups == 0) throw argument_error("groups is 0; the least is 1");
  return on.backend == backend::cuda ? choose_for_cuda(on, samples, bins, groups)
                                     : choose_for_cpu(on, samples, bins, groups);
}

scatter_strategy choose_scatter_strategy(const hardware& on, std::size_t samples, std::size_t bins,
                                         std::size_t bin_bytes) {
  if (on.backend == backend::cpu) return scatter_strategy::privatized;
  // Private bins are slower the fewer warps they leave room for, but a sort has a high fixed cost.
  const std::size_t warps = on.shared_memory / std::max<std::size_t>(bins * bin_bytes, 1);
  bool is_faster = warps >= enough_warps || (warps > 0 && samples <= warps * warps * one_warp_samples);
  if (warps == 0 && bins <= detail::most_private_bins(on, bin_bytes)) {
    const detail::private_bins_grid grid = detail::plan_private_bins(on, samples, bins, bin_bytes);
    is_faster = samples <= few_steps * grid.blocks * grid.warps * detail::shared_scatter_tile;
  }
  return is_faster ? scatter_strategy::privatized : scatter_strategy::sort;
}

}  // namespace heddle
