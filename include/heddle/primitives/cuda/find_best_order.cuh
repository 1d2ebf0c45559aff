// One cooperative launch tabulates the edges, scores a head per thread and step, and finds the best head's best order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <heddle/primitives/cuda/block_minimum.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/order_scoring.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned order_search_warps = 8;

/// Unsigned numbers in the same order as the costs.
template <class Cost>
__device__ unsigned long long ordered_bits(Cost cost) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if constexpr (std::is_floating_point_v<Cost>) {
    const auto bits = bits_as<std::uint64_t>(cost + 0.0);  // which turns -0 into 0
    return (bits & sign) != 0 ? ~bits : bits | sign;
  } else {
    return static_cast<std::uint64_t>(cost) ^ (std::is_signed_v<Cost> ? sign : 0);
  }
}

/// Returns the best of the grid's heads to the first block.
template <class Cost>
__device__ std::uint64_t best_head_by_reduction(scored_order<Cost> own, scored_order<Cost>* of_blocks) {
  own = block_minimum(own);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = own;
  grid_barrier().wait();
  if (blockIdx.x != 0) return 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) own = lesser()(own, of_blocks[block]);
  return block_minimum(own).index;
}

/// The same by atomics. A cost and a head do not fit in one word, so they take a round each.
template <class Cost>
__device__ std::uint64_t best_head_by_atomics(scored_order<Cost> own, unsigned long long* least) {
  atomicMin(least, ordered_bits(own.cost));
  grid_barrier().wait();
  if (least[0] == ordered_bits(own.cost)) atomicMin(least + 1, own.index);
  grid_barrier().wait();
  return least[1];
}

template <class EdgeCost, class Cost>
__global__ void __launch_bounds__(order_search_warps* warp_size)
    order_search_kernel(order_search search, const __grid_constant__ EdgeCost edge_cost, best_by method,
                        scored_order<Cost>* scratch, scored_order<Cost>* result) {
  __shared__ edge_table<Cost> edges;
  edges.fill(search.orders.items(), edge_cost, static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x));
  auto* const least = reinterpret_cast<unsigned long long*>(scratch);
  if (method == best_by::atomic_minimum && blockIdx.x == 0 && threadIdx.x < 2) least[threadIdx.x] = UINT64_MAX;
  grid_barrier ready(method == best_by::atomic_minimum);

  auto best = scored_order<Cost>::none();
  const std::uint64_t last = search.has_heads() ? search.last_head : 0;
  for (std::uint64_t head = search.first_head + blockIdx.x * blockDim.x + threadIdx.x; head < last;
       head += gridDim.x * blockDim.x) {
    Cost registers[tail_edges<Cost, 1>::size];
    const tail_edges<Cost, 1> tail{registers};
    search.gather_tail(edges, head, tail);
    best = lesser()(best, {best_tail<Cost>(tail), head});
  }
  ready.wait();

  const std::uint64_t head =
      method == best_by::reduction ? best_head_by_reduction(best, scratch) : best_head_by_atomics(best, least);
  if (blockIdx.x != 0) return;
  best = block_minimum(search.best_of_head(edges, head, threadIdx.x, blockDim.x));
  if (threadIdx.x == 0) best.store_in(*result);
}

}  // namespace detail

template <class EdgeCost, class Cost>
void find_best_order(const cuda_executor& exec, int items, EdgeCost edge_cost, scored_order<Cost>* result,
                     const order_search_options& options = {}) {
  using namespace detail;
  const order_search search(items, options);
  exec.context().require_reachable("result", result, sizeof(*result));
  const auto kernel = order_search_kernel<EdgeCost, Cost>;
  const std::size_t warps = ceil_div(search.last_head - search.first_head, warp_size);
  launch_shape shape = exec.spread_warps(kernel, std::max<std::size_t>(warps, 1), order_search_warps);
  // The last step has a head's 720 orders to score, so even a small search takes whole blocks.
  if (shape.threads < order_search_warps * warp_size) {
    shape.threads = order_search_warps * warp_size;
    shape.blocks =
        static_cast<unsigned>(std::clamp<std::size_t>(ceil_div(warps, order_search_warps), 1, exec.multiprocessors()));
  }
  buffer<scored_order<Cost>> scratch(exec.context(), shape.blocks.x);
  exec.launch(kernel, shape, search, edge_cost, options.best_by, scratch.data(), result);
}

}  // namespace heddle
