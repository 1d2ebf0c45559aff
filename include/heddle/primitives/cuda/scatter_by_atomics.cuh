// Lanes take samples in turn, so that nearby keys share a request to L2, and a run of equal keys takes one atomic. The
// same launch first prepares the bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <cooperative_groups.h>
#include <cuda/atomic>

#include <heddle/detail/load.hpp>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/scatter_by_sort.hpp>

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

/// Deals out a tile of one column to a warp's lanes in turn. Items past the end repeat the last.
///
/// A column that is quicker to read in order specialises this with `reads_in_order`. Tiles are consecutive after a
/// `seek`.
template <class Iterator>
struct tile_reader {
  static constexpr bool reads_in_order = false;

  __device__ void seek(const Iterator&, std::size_t /*first*/) {}

  __device__ void read(const Iterator& column, std::size_t first, unsigned last_offset) {
    const Iterator tile = column + static_cast<std::ptrdiff_t>(first);
#pragma unroll
    for (int i = 0; i < scatter_items; ++i) items[i] = load<true>(tile, min(i * warp_size + lane_index(), last_offset));
  }

  cuda::std::iter_value_t<Iterator> items[scatter_items];
};

/// The keys and values of a warp's current tile.
template <class T, class... Iterators>
class tile_stream {
 public:
  static constexpr bool reads_in_order = (tile_reader<Iterators>::reads_in_order || ...);

  template <class Key, class Value>
  __device__ void read(const sample_columns<Iterators...>& samples, std::size_t first, bool starts_turn, const Key& key,
                       const Value& value) {
    read(samples, first, starts_turn, key, value, std::index_sequence_for<Iterators...>());
  }

  std::uint32_t keys[scatter_items];
  T values[scatter_items];

 private:
  template <class Key, class Value, std::size_t... Column>
  __device__ void read(const sample_columns<Iterators...>& samples, std::size_t first, bool starts_turn, const Key& key,
                       const Value& value, std::index_sequence<Column...>) {
    using cuda::std::get;
    const auto last_offset = static_cast<unsigned>(min(samples.size - first, scatter_tile) - 1);
    // A reader that works in order waits for its loads, so the others' start first.
    const auto read_those = [&](bool in_order) {
      ((tile_reader<Iterators>::reads_in_order == in_order
            ? get<Column>(readers_).read(get<Column>(samples.columns), first, last_offset)
            : void()),
       ...);
    };
    read_those(false);
    if (starts_turn) (get<Column>(readers_).seek(get<Column>(samples.columns), first), ...);
    read_those(true);
#pragma unroll
    for (int i = 0; i < scatter_items; ++i) {
      const std::uint32_t bin = narrow_key(key(get<Column>(readers_).items[i]...));
      keys[i] = i * warp_size + lane_index() <= last_offset ? bin : no_bin;
      values[i] = value(get<Column>(readers_).items[i]...);
    }
  }

  cuda::std::tuple<tile_reader<Iterators>...> readers_;
};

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
  const auto grid = cooperative_groups::this_grid();
  if constexpr (!std::is_same_v<Start, keep_bins>) {
    // Last to first, so that sorted keys find the first bins still in L2.
    const auto end = static_cast<std::int64_t>(round_up(bins.size(), warp_size));
    for (std::int64_t bin = end - 1 - grid.thread_rank(); bin >= 0; bin -= grid.num_threads()) {
      if (static_cast<std::size_t>(bin) < bins.size()) bins[bin] = start(bin);
    }
  }
  grid_barrier started;

  const std::size_t warps = std::size_t{gridDim.x} * (blockDim.x / warp_size);
  std::size_t first = (blockIdx.x * (blockDim.x / warp_size) + from_lane(threadIdx.x / warp_size, 0)) * turn_samples;
  tile_stream<T, Iterators...> tile;
  if (first < samples.size) tile.read(samples, first, true, key, value);
  started.wait();

  run_combiner<T, Operator> runs(bins, reduce);
  for (std::size_t turn_end = first + turn_samples; first < samples.size;) {
#pragma unroll
    for (int i = 0; i < scatter_items; ++i) runs.add(tile.keys[i], tile.values[i]);
    first += scatter_tile;
    const bool starts_turn = first == turn_end;
    if (starts_turn) {
      turn_end += warps * turn_samples;
      first = turn_end - turn_samples;
    }
    if (first < samples.size) tile.read(samples, first, starts_turn, key, value);
  }
  runs.flush();
}

}  // namespace detail

template <class... Iterators, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_atomics(const cuda_executor& exec, const sample_columns<Iterators...>& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
  check_scatter(exec.context(), samples, bins);
  const auto kernel = scatter_kernel<Key, Value, T, Operator, Start, Iterators...>;
  const std::size_t useful_warps = std::max(samples.size, bins.size()) / scatter_tile + 1;
  const launch_shape shape = exec.spread_warps(kernel, useful_warps, scatter_threads / warp_size);

  // Short turns keep the grid's accesses together in memory. Long ones carry runs further, and seek less often.
  const std::size_t most_tiles = tile_stream<T, Iterators...>::reads_in_order ? 8 : 2;
  const std::size_t turn_tiles = std::min(samples.size / scatter_tile / shape.warps() + 1, most_tiles);
  exec.launch(kernel, shape, samples, key, value, reduce, span<T>(bins), start, turn_tiles * scatter_tile);
}

}  // namespace heddle
