// Each block counts its share of the input into packed counters of its own. They hold almost twice the bins that 32-bit
// ones do; still more take further passes, one after another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/packed_counters.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle {

template <class Samples, class Key>
void count_privatized(const cuda_executor& exec, const Samples& samples, Key key, count_span counts,
                      count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  const std::size_t passes =
      passes_needed(count_strategy::privatized, counts.size(), packed_layout::capacity(exec.shared_memory()));
  const unsigned blocks = std::min(exec.multiprocessors(), unsigned{packed_merge::max_blocks});
  const std::size_t most_samples = std::min(count_tuning::chunk, std::size_t{blocks} * packed_layout::max_samples);

  for (std::size_t pass = 0; pass < passes; ++pass) {
    const index_range bins = even_share(counts.size(), pass, passes);
    index_range to_clear = mode.accumulate ? index_range{} : bins;
    const packed_layout layout{{static_cast<std::uint32_t>(bins.first), static_cast<std::uint32_t>(bins.size)},
                               packed_layout::hot_counters_for(exec.shared_memory())};
    const std::size_t shared_bytes = std::max(layout.words() * sizeof(std::uint32_t), packed_merge::shared_bytes);
    buffer<uint4> merge_scratch(exec.context(), packed_merge::scratch_size(layout, blocks));
    for_each_chunk(samples, most_samples, [&](const Samples& chunk) {
      exec.launch(count_in_shared_memory<packed_counters, Samples, Key>,
                  {blocks, count_tuning::block_threads, shared_bytes, true}, chunk, key,
                  packed_counters::plan{layout, merge_scratch.data()}, counts, std::exchange(to_clear, {}));
    });
  }
}

}  // namespace heddle
