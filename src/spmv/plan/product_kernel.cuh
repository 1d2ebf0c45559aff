// The planned product, in one launch: warps take the stream's tasks and then the diagonal slices, as they come free.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/warp_segments.cuh>

#include "spmv/plan/diagonal_layout.cuh"
#include "spmv/plan/stream_product.cuh"
#include "spmv/plan/tuning.hpp"

namespace heddle::detail {

inline constexpr unsigned plan_threads = plan_tuning::block_warps * warp_size;

template <class T>
struct product_arguments {
  diagonal_view diagonals;
  stream_view stream;
  span<const split_row> split_rows;
  unsigned row_blocks;  ///< If not 0, each split row has one of the first blocks, and the grid needs no barrier.
  unsigned run_bits;    ///< See `unit_range`.
  span<const std::uint32_t> cached_columns;
  span<const T> value_table;
  const std::byte* diagonal_values;
  const std::byte* stream_values;

  const T* x;
  scale_into<T> y;

  // Scratch.
  T* cached_x;
  T* pieces;
};

/// A block's shared memory, in elements: a counter, the value table, the cache of x, and each warp's row sums.
template <class T>
struct product_shared {
  static constexpr unsigned per_vector = sizeof(uint4) / sizeof(T);
  static constexpr unsigned table = per_vector;
  static constexpr unsigned cache = table + value_table_capacity;

  __host__ __device__ static unsigned row_sums(std::size_t cached, const stream_view& stream, unsigned warp) {
    return cache + round_up(static_cast<unsigned>(cached), per_vector) + warp * stream.most_rows_in_tile;
  }
};

/// The grid gathers the cached columns once, so that each block can then copy them with coalesced loads.
template <class T>
__device__ void fill_cache(const product_arguments<T>& product, T* cache) {
  const auto count = static_cast<unsigned>(product.cached_columns.size());
  const unsigned vectors = ceil_div(count, product_shared<T>::per_vector);
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors * product_shared<T>::per_vector;
       i += gridDim.x * blockDim.x) {
    product.cached_x[i] = product.x[product.cached_columns[min(i, count - 1)]];
  }
  grid_barrier().wait();
#pragma unroll 5
  for (unsigned i = threadIdx.x; i < vectors; i += blockDim.x) {
    reinterpret_cast<uint4*>(cache)[i] = __ldcg(reinterpret_cast<const uint4*>(product.cached_x) + i);
  }
}

/// Called by a whole warp.
template <class T>
__device__ __forceinline__ void join(const split_row& split, const T* pieces, const scale_into<T>& y) {
  const T sum = join_pieces(pieces + split.first_task, split.tasks, reduction<T, cuda::std::plus<>>{0, {}});
  if (lane_index() == warp_size - 1) y(split.row, sum);
}

template <class T>
__device__ __forceinline__ void join_across_grid(const product_arguments<T>& product, const scale_into<T>& y) {
  const auto count = static_cast<unsigned>(product.split_rows.size());
  unsigned i = threadIdx.x / warp_size * gridDim.x + blockIdx.x;
  split_row split = product.split_rows[min(i, count - 1)];  // loaded while the grid gathers
  grid_barrier().wait();
  while (i < count) {
    join(split, product.pieces, y);
    i += gridDim.x * (blockDim.x / warp_size);
    if (i < count) split = product.split_rows[i];
  }
}

/// The units that a block takes, in runs of 2^`run_bits`: run `first`, and every `stride` after it, below unit `end`.
/// Tasks come first, then slices.
struct unit_range {
  unsigned first;
  unsigned stride;
  unsigned end;
  unsigned run_bits = 0;

  __device__ unsigned operator[](unsigned turn) const {
    return (first + (turn >> run_bits) * stride) << run_bits | (turn & ((1U << run_bits) - 1));
  }
};

template <class T>
__device__ __forceinline__ unit_range units_of_block(const product_arguments<T>& product) {
  if (blockIdx.x < product.row_blocks) {
    const split_row split = product.split_rows[blockIdx.x];
    return {static_cast<unsigned>(split.first_task), 1, static_cast<unsigned>(split.first_task + split.tasks)};
  }
  return {blockIdx.x - product.row_blocks, gridDim.x - product.row_blocks,
          product.stream.task_count + product.diagonals.slices, product.run_bits};
}

template <class T, bool Coded, bool Cached>
__global__ void __launch_bounds__(plan_threads, 1)
    planned_product_kernel(const __grid_constant__ product_arguments<T> product) {
  using places = product_shared<T>;
  T* const shared = dynamic_shared<T>();
  unsigned* const turns_taken = dynamic_shared<unsigned>();

  if (threadIdx.x == 0) *turns_taken = blockDim.x / warp_size;
  if constexpr (Coded) {
    for (unsigned i = threadIdx.x; i < product.value_table.size(); i += blockDim.x) {
      shared[places::table + i] = product.value_table[i];
    }
  }
  if constexpr (Cached) fill_cache(product, shared + places::cache);
  const scale_into<T> y{product.y.y, product.y.alpha.get(), product.y.beta.get()};
  __syncthreads();

  // Which warp takes a unit does not change its result. The shuffles also show the compiler that the warp agrees.
  const unsigned warp = from_lane(threadIdx.x / warp_size, 0);
  const unit_range units = units_of_block(product);
  const auto next_unit = [&] { return units[from_lane(lane_index() == 0 ? atomicAdd(turns_taken, 1) : 0, 0)]; };
  unsigned unit = units[warp];

  const auto cached = static_cast<std::uint32_t>(product.cached_columns.size());
  const coded_x<T, Cached> x{shared + places::cache, cached, product.x};
  const value_store<T, Coded, record_entries> stream_values{product.stream_values, shared + places::table};
  const bool takes_pieces = product.row_blocks == 0 || blockIdx.x < product.row_blocks;
  for (; unit < min(product.stream.task_count, units.end); unit = next_unit()) {
    prefetch_task(product.stream, unit + plan_tuning::block_warps * units.stride);
    multiply_task(product.stream, unit, stream_values, x, y, shared + places::row_sums(cached, product.stream, warp),
                  takes_pieces ? product.pieces : nullptr);
  }

  const value_store<T, Coded, slice_shape::rows_per_lane> diagonal_values{product.diagonal_values,
                                                                          shared + places::table};
  for (; unit < units.end; unit = next_unit()) {
    product.diagonals.multiply(unit - product.stream.task_count, diagonal_values, product.x, y);
  }

  if (blockIdx.x < product.row_blocks) {
    const split_row split = product.split_rows[blockIdx.x];
    __syncthreads();
    if (warp == 0) join(split, product.pieces, y);
  } else if (product.row_blocks == 0 && !product.split_rows.empty()) {
    join_across_grid(product, y);
  }
}

}  // namespace heddle::detail
