#include <algorithm>
#include <cmath>
#include <limits>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {
namespace {

// What a block spends besides counting, in the time that it takes for a sample.
constexpr std::size_t bin_cost = 2;
constexpr std::size_t block_cost = 16'384;

constexpr std::size_t most_waves = 8;

/// More passes give a block more samples to read but fewer bins to merge. On small inputs that is the better trade.
std::size_t balanced_passes(std::size_t samples, std::size_t bins, std::size_t blocks) {
  const double passes = std::sqrt(static_cast<double>(bin_cost * bins * blocks) / static_cast<double>(samples + 1));
  return std::clamp<std::size_t>(static_cast<std::size_t>(passes), 1, std::min(blocks, bins));
}

}  // namespace

pass_grid plan_passes(std::size_t samples, std::size_t bins, std::size_t groups, std::size_t multiprocessors,
                      std::size_t capacity, std::size_t tile) {
  const std::size_t group_samples = samples / groups;
  const std::size_t group_bins = bins / groups;
  const std::size_t passes =
      std::max(passes_needed(count_strategy::multi_pass, group_bins, capacity),
               balanced_passes(group_samples, group_bins, std::max<std::size_t>(multiprocessors / groups, 1)));

  // One wave of blocks may leave many multiprocessors idle, and many waves repeat the fixed costs.
  pass_grid best{};
  std::size_t least_cost = std::numeric_limits<std::size_t>::max();
  for (std::size_t waves = 1; waves <= most_waves; ++waves) {
    const std::size_t blocks = waves * multiprocessors;
    const std::size_t bundle = passes == 1 ? std::min(ceil_div(groups, blocks), capacity / group_bins) : 1;
    const std::size_t rows = ceil_div(groups, bundle) * passes;
    const std::size_t shares =
        std::max<std::size_t>(std::min(blocks / rows, ceil_div(bundle * group_samples, tile)), 1);
    const std::size_t cost = ceil_div(rows * shares, multiprocessors) *
                             (bundle * group_samples / shares + bin_cost * bundle * group_bins / passes + block_cost);
    if (cost < least_cost) {
      best = {shares, passes, bundle, ceil_div(groups, bundle)};
      least_cost = cost;
    }
  }
  return best;
}

}  // namespace heddle::detail
