// Each thread makes a pass over the input and counts one slice of the bins, straight into the output.
// It needs no scratch and no atomics, which suits more bins than samples, and many groups.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle {
namespace detail {

/// Moves the keys that fall in `slice` to the front, without a branch that would mispredict.
inline span<std::uint32_t> keep_slice(key_batch& keys, index_range slice) {
  std::size_t kept = 0;
  for (const std::uint32_t key : keys) {
    keys[kept] = key;
    kept += key - slice.first < slice.size ? 1 : 0;
  }
  return {keys.data(), kept};
}

}  // namespace detail

template <class Samples, class Key>
void count_multi_pass(const cpu_executor& exec, const Samples& samples, Key key, count_span counts,
                      count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  const std::size_t passes = std::min(exec.threads_for(samples.size + counts.size() / 16), counts.size());
  const std::size_t group_bins = counts.size() / mode.groups;
  const std::size_t group_samples = samples.size / mode.groups;
  exec.run_tasks(passes, [&](std::size_t pass) {
    const index_range slice = even_share(counts.size(), pass, passes);
    if (!mode.accumulate) counts.visit([&](auto* bins) { std::fill_n(bins + slice.first, slice.size, 0); });
    const std::size_t first = slice.first / group_bins * group_samples;
    const std::size_t last = ceil_div(slice.last(), group_bins) * group_samples;
    for_each_batch(samples.subrange(first, last - first), 0, 1, key, [&](std::size_t, key_batch& keys) {
      counts.visit([&](auto* bins) {
        for (const std::uint32_t bin : keep_slice(keys, slice)) ++bins[bin];
      });
    });
  });
}

}  // namespace heddle
