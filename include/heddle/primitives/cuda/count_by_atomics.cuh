// Atomic adds on the output. L2 takes adds to one address one at a time, so skewed input collapses them. Merging a
// warp's equal keys first makes that up to 32 times milder.
#pragma once

#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/key_stream.cuh>

namespace heddle::detail {

template <class Samples, class Key>
__global__ void __launch_bounds__(count_tuning::stream_threads)
    global_atomics_kernel(const __grid_constant__ Samples samples, Key key, count_span counts, bool merge) {
  key_stream(samples).for_each_batch(key, [&](std::uint32_t, const auto& keys) {
#pragma unroll
    for (const std::uint32_t bin : keys) {
      const std::uint32_t peers = merge ? __match_any_sync(all_lanes, bin) : 1U << lane_index();
      if (bin < counts.size() && peers >> lane_index() == 1) atomic_add(counts, bin, __popc(peers));
    }
  });
}

template <class Samples, class Key>
void count_by_atomics(const cuda_executor& exec, const Samples& samples, Key key, count_span counts, count_mode mode,
                      bool merge) {
  if (!check_count(exec.context(), samples, counts, mode)) return;
  clear_unless_accumulating(exec.context(), counts, mode);
  for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
    constexpr unsigned threads = count_tuning::stream_threads;
    exec.launch(global_atomics_kernel<Samples, Key>, {exec.blocks_for(tiles_of(chunk, threads)), threads}, chunk, key,
                counts, merge);
  });
}

}  // namespace heddle::detail
