// The planned product, in one launch: warps take the stream's tasks and then the diagonal slices in turn.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cooperative_groups.h>

#include "spmv/plan/diagonal_layout.cuh"
#include "spmv/plan/stream_layout.cuh"
#include "spmv/plan/tuning.hpp"
#include "spmv/plan/value_store.cuh"

namespace heddle::detail {

template <class T>
struct product_arguments {
  diagonal_view diagonals;
  stream_view stream;
  span<const split_row> split_rows;
  span<const std::uint32_t> cached_columns;
  span<const T> value_table;
  const std::byte* diagonal_values;
  const std::byte* stream_values;

  const T* x;
  scale_into<T> y;

  // Scratch, which is null where the plan has no use for it.
  T* cached_x;
  T* heads;
  T* tails;
};

/// A block's shared memory: the value table, each warp's tile, and the cache of x.
template <class T>
struct product_shared {
  using warp_storage = typename row_reducer<T>::storage;
  static constexpr std::size_t per_vector = sizeof(uint4) / sizeof(T);

  __host__ __device__ static std::size_t cache_offset(unsigned warps) {
    return round_up(value_table_capacity * sizeof(T) + warps * sizeof(warp_storage), sizeof(uint4));
  }

  static std::size_t bytes(unsigned warps, std::size_t cached) { return cache_offset(warps) + round_up(cached, per_vector) * sizeof(T); }

  __device__ explicit product_shared(uint4* memory)
      : table(reinterpret_cast<T*>(memory)),
        tiles(reinterpret_cast<warp_storage*>(table + value_table_capacity)),
        cache(reinterpret_cast<T*>(memory + cache_offset(blockDim.x / warp_size) / sizeof(uint4))) {}

  T* table;
  warp_storage* tiles;
  T* cache;
};

/// The grid gathers the cached columns once, so that each block can then copy them with coalesced loads.
template <class T>
__device__ void fill_cache(const product_arguments<T>& product, T* cache) {
  const auto count = static_cast<unsigned>(product.cached_columns.size());
  const unsigned vectors = ceil_div(count, product_shared<T>::per_vector);
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors * product_shared<T>::per_vector; i += gridDim.x * blockDim.x) {
    product.cached_x[i] = product.x[product.cached_columns[min(i, count - 1)]];
  }
  cooperative_groups::this_grid().sync();
#pragma unroll 5
  for (unsigned i = threadIdx.x; i < vectors; i += blockDim.x) {
    reinterpret_cast<uint4*>(cache)[i] = __ldcg(reinterpret_cast<const uint4*>(product.cached_x) + i);
  }
}

template <class T, bool Coded>
__global__ void __launch_bounds__(plan_tuning::block_warps * warp_size, 1)
    planned_product_kernel(const __grid_constant__ product_arguments<T> product) {
  using values_type = value_store<T, Coded>;
  using stored_type = typename values_type::stored_type;
  extern __shared__ uint4 shared_memory[];
  const product_shared<T> shared(shared_memory);
  const unsigned warps = gridDim.x * (blockDim.x / warp_size);
  const unsigned warp = blockIdx.x * (blockDim.x / warp_size) + threadIdx.x / warp_size;

  if (Coded) {
    // All of it: lanes outside their task decode whatever byte they hold.
    for (unsigned i = threadIdx.x; i < value_table_capacity; i += blockDim.x) {
      shared.table[i] = i < product.value_table.size() ? product.value_table[i] : 0;
    }
  }
  if (product.cached_x != nullptr) fill_cache(product, shared.cache);
  if (Coded || product.cached_x != nullptr) __syncthreads();

  unsigned unit = warp;
  row_reducer<T> reducer(shared.tiles[threadIdx.x / warp_size], {0, {}});
  const values_type stream_values{reinterpret_cast<const stored_type*>(product.stream_values), shared.table};
  const coded_x<T> x{shared.cache, static_cast<std::uint32_t>(product.cached_columns.size()), product.x};
  for (; unit < product.stream.task_count; unit += warps) {
    product.stream.multiply(unit, reducer, stream_values, x, product.y, product.heads, product.tails);
  }

  // The split rows' pieces are all written, so their barrier can pass while the slices are multiplied.
  const auto grid = cooperative_groups::this_grid();
  cooperative_groups::grid_group::arrival_token pieces_written{};
  if (product.tails != nullptr) pieces_written = grid.barrier_arrive();

  const values_type diagonal_values{reinterpret_cast<const stored_type*>(product.diagonal_values), shared.table};
  for (unit -= product.stream.task_count; unit < product.diagonals.slices; unit += warps) {
    product.diagonals.multiply(unit, diagonal_values, product.x, product.y);
  }

  if (product.tails == nullptr) return;
  const unsigned first_split = threadIdx.x / warp_size * gridDim.x + blockIdx.x;
  split_row split = first_split < product.split_rows.size() ? product.split_rows[first_split] : split_row{};
  grid.barrier_wait(std::move(pieces_written));  // NOLINT(performance-move-const-arg): it takes an rvalue
  for (unsigned i = first_split; i < product.split_rows.size(); i += warps) {
    if (i != first_split) split = product.split_rows[i];
    const T sum = join_split_segment(product.tails + split.first_task, split.last_task - split.first_task,
                                     product.heads[split.last_task], reduction<T, cuda::std::plus<>>{0, {}});
    if (lane_index() == warp_size - 1) product.y(split.row, sum);
  }
}

}  // namespace heddle::detail
