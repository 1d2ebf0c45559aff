// The kernel of the strategies that count in shared memory. One launch clears the output, counts and merges.
#pragma once

#include <cstdint>

#include <cooperative_groups.h>

#include <heddle/count_span.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/key_stream.cuh>

namespace heddle::detail {

/// Zeroes `words`, a multiple of four, with the whole block.
__device__ inline void clear_shared(std::uint32_t* shared, std::uint32_t words) {
  for (std::uint32_t i = threadIdx.x; i < words / 4; i += count_tuning::block_threads) {
    reinterpret_cast<uint4*>(shared)[i] = {};
  }
}

/// `Counters` is built by a whole block, and then has `add(keys)` for a warp and `merge_into(counts)` for the grid.
/// Its plan says which samples the block shares with its row of the grid. The bins in `to_clear` are zeroed before
/// anything is merged; if there are any, the launch is cooperative.
template <class Counters, class Samples, class Key>
__global__ void __launch_bounds__(count_tuning::block_threads, 1)
    count_in_shared_memory(const __grid_constant__ Samples samples, Key key, typename Counters::plan plan,
                           count_span counts, index_range to_clear) {
  const auto grid = cooperative_groups::this_grid();

  // Start the loads, and clear while they are in flight.
  key_stream keys(samples, plan.share_of(samples.size));
  counts.visit([&](auto* bins) {
    const auto end = static_cast<std::uint32_t>(to_clear.last());
    const auto threads = static_cast<std::uint32_t>(grid.num_threads());
#pragma unroll 1
    for (auto i = static_cast<std::uint32_t>(to_clear.first + grid.thread_rank()); i < end; i += threads) bins[i] = 0;
  });
  Counters counters(dynamic_shared<std::uint32_t>(), plan);

  // Counting needs only this block's counters to be clear, so the wait for the others comes last.
  grid_barrier cleared(to_clear.size != 0);
  keys.for_each_batch(
      key, [&](std::uint32_t, const auto& batch) { counters.template add<Samples::has_batched_column>(batch); });
  cleared.wait();

  counters.merge_into(counts);
}

}  // namespace heddle::detail
