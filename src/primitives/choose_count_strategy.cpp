#include <heddle/count_strategy.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle {
namespace {

// Crossovers measured on an H100 by the `sweep/` benchmarks.
constexpr std::size_t few_bins = 1 << 15;                 // merging these by atomics costs less than a second phase
constexpr std::size_t privatized_from_samples = 1 << 21;  // below this, the second phase does not pay either
constexpr std::size_t most_passes = 32;                   // as long as a sort takes
constexpr std::size_t few_samples = 1 << 16;  // even in one bin, these take less time than a sort's launches

count_strategy choose_for_cuda(const hardware& on, std::size_t samples, std::size_t bins) {
  if (bins > few_bins && bins <= detail::packed_layout::capacity(on.shared_memory) &&
      samples >= privatized_from_samples) {
    return count_strategy::privatized;
  }
  if (bins <= most_passes * detail::wide_layout::capacity(on.shared_memory)) return count_strategy::multi_pass;
  return samples <= few_samples ? count_strategy::global_atomics : count_strategy::sort;
}

count_strategy choose_for_cpu(const hardware& on, std::size_t samples, std::size_t bins) {
  // Private copies of the bins pay once there are samples enough for two of them.
  return samples >= bins || (on.processors == 1 && 4 * samples >= bins) ? count_strategy::privatized
                                                                        : count_strategy::multi_pass;
}

}  // namespace

count_strategy choose_count_strategy(const hardware& on, std::size_t samples, std::size_t bins) {
  return on.backend == backend::cuda ? choose_for_cuda(on, samples, bins) : choose_for_cpu(on, samples, bins);
}

}  // namespace heddle
