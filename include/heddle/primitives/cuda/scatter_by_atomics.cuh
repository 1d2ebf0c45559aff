// Lanes take samples in turn, so that nearby keys share a request to L2, and a run of equal keys takes one atomic. The
// same launch first prepares the bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cooperative_groups.h>

#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/cuda/tile_stream.cuh>
#include <heddle/primitives/scatter_common.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned scatter_threads = 512;
#if __CUDA_ARCH__ == 750
inline constexpr int narrow_scatter_blocks = 2;  // all that Turing holds
#else
inline constexpr int narrow_scatter_blocks = 3;  // per multiprocessor, for 4-byte values
#endif
inline constexpr int scatter_items = 4;
inline constexpr std::size_t scatter_tile = warp_size * scatter_items;

/// Sets each bin to `start(bin)`, with the whole grid.
template <class T, class Start>
__device__ void start_bins([[maybe_unused]] span<T> bins, [[maybe_unused]] const Start& start) {
  if constexpr (!std::is_same_v<Start, keep_bins>) {
    // Last to first, so that sorted keys find the first bins still in L2.
    const auto grid = cooperative_groups::this_grid();
    const auto end = static_cast<std::int64_t>(round_up(bins.size(), warp_size));
    for (std::int64_t bin = end - 1 - grid.thread_rank(); bin >= 0; bin -= grid.num_threads()) {
      if (static_cast<std::size_t>(bin) < bins.size()) bins[bin] = start(bin);
    }
  }
}

/// The run that reaches the end of a warp's step is held back, as the next step may continue it.
template <class T, class Operator>
class run_combiner {
 public:
  __device__ run_combiner(cuda::std::span<T> bins, const reduction<T, Operator>& reduce)
      : bins_(bins), reduce_(reduce), held_(reduce.identity) {}

  __device__ void add(std::uint32_t key, T value) {
    const bool is_last = lane_index() == warp_size - 1;
    const std::uint32_t key_before = from_lane(is_last ? held_key_ : key, lane_index() - 1);
    const std::uint32_t starts = __ballot_sync(all_lanes, key_before != key);
    if (starts != all_lanes) {
      const T held = from_lane(held_, warp_size - 1);
      if (lane_index() == 0 && key == key_before) value = reduce_.combine(held, value);
      value = combine_lanes_below(value, distance_to_marked(starts), reduce_.combine);
    }
    // The last lane sends the run that it held, where the others send the run that ends with them.
    if ((starts >> (lane_index() + 1) % warp_size & 1) != 0) send(is_last ? held_key_ : key, is_last ? held_ : value);
    held_key_ = key;
    held_ = value;
  }

  __device__ void flush() const {
    if (lane_index() == warp_size - 1) send(held_key_, held_);
  }

 private:
  __device__ void send(std::uint32_t key, T value) const {
    if (key < bins_.size()) atomic_combine(bins_[key], value, reduce_.combine);
  }

  span<T> bins_;
  reduction<T, Operator> reduce_;
  std::uint32_t held_key_ = no_bin;
  T held_;
};

template <class Key, class Value, class T, class Operator, class Start, class... Iterators>
__global__ void __launch_bounds__(scatter_threads, sizeof(T) == 4 ? narrow_scatter_blocks : 2)
    scatter_kernel(sample_columns<Iterators...> samples, Key key, Value value, reduction<T, Operator> reduce,
                   span<T> bins, Start start, std::size_t turn_samples) {
  start_bins(bins, start);
  grid_barrier started;

  const std::size_t warps = std::size_t{gridDim.x} * (blockDim.x / warp_size);
  std::size_t first = (blockIdx.x * (blockDim.x / warp_size) + from_lane(threadIdx.x / warp_size, 0)) * turn_samples;
  tile_stream<scatter_items, Iterators...> tile;
  std::uint32_t keys[scatter_items];
  T values[scatter_items];
  const auto read = [&](bool starts_turn) {
    if (first >= samples.size) return;
    tile.read(samples, first, samples.size, starts_turn);
    tile.compute_keys(key, keys);
    tile.compute(value, values);
  };
  read(true);
  started.wait();

  run_combiner<T, Operator> runs(bins, reduce);
  for (std::size_t turn_end = first + turn_samples; first < samples.size;) {
#pragma unroll
    for (int i = 0; i < scatter_items; ++i) runs.add(keys[i], values[i]);
    first += scatter_tile;
    const bool starts_turn = first == turn_end;
    if (starts_turn) {
      turn_end += warps * turn_samples;
      first = turn_end - turn_samples;
    }
    read(starts_turn);
  }
  runs.flush();
}

}  // namespace detail

template <class... Iterators, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_atomics(const cuda_executor& exec, const sample_columns<Iterators...>& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  const auto kernel = scatter_kernel<Key, Value, T, Operator, Start, Iterators...>;
  const std::size_t useful_warps = std::max(samples.size, bins.size()) / scatter_tile + 1;
  const launch_shape shape = exec.spread_warps(kernel, useful_warps, scatter_threads / warp_size);

  // Short turns keep the grid's accesses together in memory. Long ones carry runs further, and seek less often.
  const std::size_t most_tiles = tile_stream<scatter_items, Iterators...>::reads_in_order ? 8 : 2;
  const std::size_t turn_tiles = std::min(samples.size / scatter_tile / shape.warps() + 1, most_tiles);
  exec.launch(kernel, shape, samples, key, value, reduce, span<T>(bins), start, turn_tiles * scatter_tile);
}

}  // namespace heddle
