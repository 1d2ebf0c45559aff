// The two scatters that keep bins in shared memory. In both, a warp first combines the values of its equal keys.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/scatter_by_atomics.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/cuda/tile_stream.cuh>
#include <heddle/primitives/private_bins_grid.hpp>
#include <heddle/primitives/scatter_common.hpp>
#include <heddle/primitives/shared_layout.hpp>
#include <heddle/primitives/sort_pairs.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned shared_scatter_threads = shared_scatter_warps * warp_size;
inline constexpr int shared_scatter_items = shared_scatter_tile / warp_size;

/// Strides the first `warps` of each block along x over the samples, 32 at a time, and calls `visit(bin, total)` in
/// one lane for each distinct bin of the slice among those. Bins count from the slice's first.
template <class T, class Operator, class Key, class Value, class Visitor, class... Iterators>
__device__ __forceinline__ void for_each_distinct_bin(const sample_columns<Iterators...>& samples, const Key& key,
                                                      const Value& value, const Operator& combine, bin_slice slice,
                                                      unsigned warps, Visitor visit) {
  constexpr int items = shared_scatter_items;
  const std::uint32_t bins = slice.size;
  const int key_bits = 32 - __clz(static_cast<int>(bins));  // of the key after the last bin, which dropped samples get
  const std::uint32_t stride = gridDim.x * warps * shared_scatter_tile;
  const unsigned warp = from_lane(threadIdx.x / warp_size, 0);
  if (warp >= warps) return;
  for (std::size_t first = (warp * gridDim.x + blockIdx.x) * shared_scatter_tile; first < samples.size;
       first += stride) {
    tile_stream<items, Iterators...> tile;
    std::uint32_t keys[items];
    std::uint32_t peers[items];
    term_of<T> terms[items];
    tile.read(samples, first, samples.size);
    tile.compute_keys(key, keys);
    tile.compute(value, terms);
#pragma unroll
    for (std::uint32_t& bin : keys) bin = min(bin - slice.first, bins);
    find_peers(keys, key_bits, peers);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      T total(terms[i]);
      if (combine_peers(peers[i], total, combine) && keys[i] < bins) visit(keys[i], total);
      __syncwarp();
    }
  }
}

/// Each of a block's first `warps` has a copy of the bins to itself, so no atomic decides the order. The other warps
/// only help to clear and merge. Each row of the grid takes `slice_size` of the bins, and has a copy of them for
/// each of its blocks in `partial`.
template <class Samples, class Key, class Value, class T, class Operator, class Start>
__global__ void __launch_bounds__(shared_scatter_threads, 1)
    private_bins_kernel(const __grid_constant__ Samples samples, Key key, Value value, reduction<T, Operator> reduce,
                        span<T> bins, Start start, unsigned warps, std::uint32_t slice_size, T* partial) {
  const std::uint32_t first_bin = blockIdx.y * slice_size;
  const std::uint32_t size = min(slice_size, static_cast<std::uint32_t>(bins.size()) - first_bin);
  partial += gridDim.x * first_bin;
  T* const all = dynamic_shared<T>();
  start_bins(bins, start);
  for (std::uint32_t i = threadIdx.x; i < warps * size; i += shared_scatter_threads) all[i] = reduce.identity;
  __syncthreads();

  T* const own = all + threadIdx.x / warp_size * size;
  for_each_distinct_bin<T>(samples, key, value, reduce.combine, {first_bin, size}, warps,
                           [&](std::uint32_t bin, const T& total) { own[bin] = reduce.combine(own[bin], total); });
  __syncthreads();

  // Merge the block's warps, and then the grid's blocks, with a few lanes to a bin.
  for (std::uint32_t bin = threadIdx.x; bin < size; bin += shared_scatter_threads) {
    T total = all[bin];
    for (unsigned warp = 1; warp < warps; ++warp) total = reduce.combine(total, all[warp * size + bin]);
    partial[blockIdx.x * size + bin] = total;
  }
  grid_barrier().wait();
  const unsigned lanes = gridDim.x < warp_size ? 1 : 8;
  const unsigned member = threadIdx.x % lanes;
  const std::uint32_t first = (threadIdx.x / warp_size * gridDim.x + blockIdx.x) * warp_size + lane_index();
  for (std::uint32_t place = first; place < round_up(size * lanes, warp_size);
       place += gridDim.x * shared_scatter_threads) {
    const std::uint32_t bin = min(place / lanes, size - 1);
    T total = reduce.identity;
#pragma unroll 8
    for (unsigned block = member; block < gridDim.x; block += lanes)
      total = reduce.combine(total, partial[block * size + bin]);
    total = combine_lanes_below(total, member, reduce.combine, lanes);
    if (member == lanes - 1 && place / lanes < size)
      bins[first_bin + bin] = reduce.combine(bins[first_bin + bin], total);
  }
}

/// A block's cache is direct-mapped, and a slot goes to the first key that asks. A popular key is likely to be that
/// one.
template <class Samples, class Key, class Value, class T, class Operator, class Start>
__global__ void __launch_bounds__(shared_scatter_threads, 1)
    cached_atomics_kernel(const __grid_constant__ Samples samples, Key key, Value value, reduction<T, Operator> reduce,
                          span<T> bins, Start start, int slot_bits) {
  const std::uint32_t slots = 1U << slot_bits;
  T* const totals = dynamic_shared<T>();
  auto* const owners = reinterpret_cast<std::uint32_t*>(totals + slots);
  start_bins(bins, start);
  for (std::uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    totals[slot] = reduce.identity;
    owners[slot] = no_bin;
  }
  grid_barrier().wait();

  for_each_distinct_bin<T>(samples, key, value, reduce.combine, {0, static_cast<std::uint32_t>(bins.size())},
                           shared_scatter_warps, [&](std::uint32_t bin, const T& total) {
                             const std::uint32_t slot = cache_slot(bin, slot_bits);
                             const std::uint32_t owner = atomicCAS(owners + slot, no_bin, bin);
                             if (owner == bin || owner == no_bin) {
                               atomic_combine(totals[slot], total, reduce.combine);
                             } else {
                               atomic_combine(bins[bin], total, reduce.combine);
                             }
                           });
  __syncthreads();

  for (std::uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    if (owners[slot] != no_bin) atomic_combine(bins[owners[slot]], totals[slot], reduce.combine);
  }
}

}  // namespace detail

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_privatized(const cuda_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  if (bins.empty()) return;
  const private_bins_grid grid = plan_private_bins(exec.context().hardware(), samples.size, bins.size(), sizeof(T));
  buffer<T> partial(exec.context(), grid.blocks * bins.size());
  exec.launch(private_bins_kernel<Samples, Key, Value, T, Operator, Start>,
              {dim3(grid.blocks, grid.slices), shared_scatter_threads, grid.warps * grid.slice_size * sizeof(T), true},
              samples, key, value, reduce, span<T>(bins), start, grid.warps, grid.slice_size, partial.data());
}

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_cached_atomics(const cuda_executor& exec, const Samples& samples, Key key, Value value,
                               reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  if (bins.empty()) return;
  const auto blocks = static_cast<unsigned>(std::min<std::size_t>(
      std::max(samples.size, bins.size() / 16) / shared_scatter_tile + 1, exec.multiprocessors()));
  constexpr std::size_t slot_bytes = sizeof(T) + sizeof(std::uint32_t);
  const int slot_bits = std::min(bits_for(std::min(bins.size(), samples.size / blocks)),
                                 static_cast<int>(std::bit_width(exec.shared_memory() / slot_bytes)) - 1);
  exec.launch(cached_atomics_kernel<Samples, Key, Value, T, Operator, Start>,
              {blocks, shared_scatter_threads, slot_bytes << slot_bits, true}, samples, key, value, reduce,
              span<T>(bins), start, slot_bits);
}

}  // namespace heddle
