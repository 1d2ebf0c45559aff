// Lanes take samples in turn, so that nearby keys share a request to L2, and a run of equal keys takes one atomic. The
// same launch first prepares the bins.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <cooperative_groups.h>
#include <cuda/atomic>

#include <heddle/detail/load_streamed.hpp>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/scatter_by_sort.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned scatter_threads = 512;
inline constexpr int scatter_items = 4;
inline constexpr std::size_t scatter_tile = warp_size * scatter_items;

template <class T, class Operator>
__device__ void atomic_combine(T& target, T value, const Operator& combine) {
  if constexpr (std::is_same_v<Operator, cuda::std::plus<>> && requires { atomicAdd(&target, value); }) {
    atomicAdd(&target, value);
  } else {
    const cuda::atomic_ref<T, cuda::thread_scope_device> shared(target);
    T seen = shared.load(cuda::memory_order_relaxed);
    while (!shared.compare_exchange_weak(seen, combine(seen, value), cuda::memory_order_relaxed)) {
    }
  }
}

/// A lane's items of one column of a tile. Those past the end repeat the last. A column that is quicker to read with a
/// whole warp has a `load_tile` of its own.
template <class Iterator>
struct striped_items {
  cuda::std::iter_value_t<Iterator> items[scatter_items];

  __device__ striped_items(const Iterator& column, std::size_t first, unsigned last_offset) {
    if constexpr (requires { column.load_tile(first, last_offset, items); }) {
      column.load_tile(first, last_offset, items);
    } else {
      const Iterator tile = column + static_cast<std::ptrdiff_t>(first);
#pragma unroll
      for (int i = 0; i < scatter_items; ++i)
        items[i] = load_streamed(tile, min(i * warp_size + lane_index(), last_offset));
    }
  }
};

/// The run that reaches the end of a warp's step is held back, as the next step may continue it.
template <class T, class Operator>
class run_combiner {
 public:
  __device__ run_combiner(span<T> bins, const reduction<T, Operator>& reduce)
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

template <class Samples, class Key, class Value, class T, class Operator, class Start>
__global__ void __launch_bounds__(scatter_threads, sizeof(T) == 4 ? 3 : 2)
    scatter_kernel(Samples samples, Key key, Value value, reduction<T, Operator> reduce, span<T> bins, Start start,
                   unsigned tiles_per_turn) {
  const auto grid = cooperative_groups::this_grid();
  const std::size_t warp = blockIdx.x * (blockDim.x / warp_size) + from_lane(threadIdx.x / warp_size, 0);
  const std::size_t turn = tiles_per_turn * scatter_tile;
  const std::size_t skipped = (std::size_t{gridDim.x} * (blockDim.x / warp_size) - 1) * turn;

  std::uint32_t keys[scatter_items];
  T values[scatter_items];
  const auto load = [&](std::size_t first) {
    const auto last_offset = static_cast<unsigned>(min(samples.size - first, scatter_tile) - 1);
    const auto evaluate = [&](const auto&... column) {
#pragma unroll
      for (int i = 0; i < scatter_items; ++i) {
        const std::uint32_t bin = narrow_key(key(column.items[i]...));
        keys[i] = i * warp_size + lane_index() <= last_offset ? bin : no_bin;
        values[i] = value(column.items[i]...);
      }
    };
    cuda::std::apply([&](const auto&... column) { evaluate(striped_items(column, first, last_offset)...); },
                     samples.columns);
  };

  constexpr bool prepares = !std::is_same_v<Start, keep_bins>;
  cooperative_groups::grid_group::arrival_token prepared{};
  if constexpr (prepares) {
    // Last to first, so that sorted keys find the first bins still in L2.
    const auto end = static_cast<std::int64_t>(round_up(bins.size(), warp_size));
    for (std::int64_t bin = end - 1 - grid.thread_rank(); bin >= 0; bin -= grid.num_threads()) {
      if (static_cast<std::size_t>(bin) < bins.size()) bins[bin] = start(bin);
    }
    prepared = grid.barrier_arrive();
  }
  std::size_t first = warp * turn;
  if (first < samples.size) load(first);
  if constexpr (prepares)
    grid.barrier_wait(std::move(prepared));  // NOLINT(performance-move-const-arg): it takes an rvalue

  run_combiner<T, Operator> runs(bins, reduce);
  for (unsigned tiles = 1; first < samples.size; ++tiles) {
#pragma unroll
    for (int i = 0; i < scatter_items; ++i) runs.add(keys[i], values[i]);
    first += scatter_tile + ((tiles & (tiles_per_turn - 1)) == 0 ? skipped : 0);
    if (first < samples.size) load(first);
  }
  runs.flush();
}

}  // namespace detail

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_atomics(const cuda_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
  check_scatter(exec.context(), samples, bins);
  const auto kernel = scatter_kernel<Samples, Key, Value, T, Operator, Start>;
  const std::size_t useful_warps = std::max(samples.size, bins.size()) / scatter_tile + 1;
  const launch_shape shape = exec.spread_warps(kernel, useful_warps, scatter_threads / warp_size);

  // A warp takes a few tiles in a row, so that runs carry on, but many turns, so that all finish together.
  const std::size_t tiles_per_warp = samples.size / scatter_tile / shape.warps();
  const auto tiles_per_turn = static_cast<unsigned>(std::bit_floor(std::clamp<std::size_t>(tiles_per_warp / 8, 1, 4)));
  exec.launch(kernel, shape, samples, key, value, reduce, span<T>(bins), start, tiles_per_turn);
}

}  // namespace heddle
