// A layer of Held-Karp's table, and the two things that are done with all of its sets: growing the next, and joining.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/primitives/executor.hpp>

#include "tsp/ranked_set.hpp"

#ifdef __CUDACC__
#include <heddle/primitives/cuda/block_minimum.cuh>
#endif

namespace heddle::detail {

inline constexpr int stop_bits = 5;

/// What each step looks up.
template <class Cost>
struct step_tables {
  binomial_table binomials;
  route<Cost> costs;
};

/// The states whose paths have `size` stops, as a row for each first stop.
template <class Cost>
struct layer {
  Cost* states;
  std::uint32_t row;
  int size;

  HEDDLE_HOST_DEVICE Cost& operator()(int stop, std::uint32_t place) const {
    return states[std::size_t{row} * stop + place];
  }
};

/// The sets of `from` whose ranks are in a range. `Joins`: `other` holds the route's first half. Otherwise it is the
/// next layer.
template <int Most, class Cost, bool Joins>
struct layer_step {
  const step_tables<Cost>* tables;
  int stops;
  layer<Cost> from;
  layer<Cost> other;
  std::uint32_t first;
  std::uint32_t count;

  /// A join scores the routes that end in the set. Its index is the set's rank and then the stop before it.
  HEDDLE_INLINE scored_order<Cost> operator()(const step_tables<Cost>& nearby, std::uint32_t rank) const {
    Cost best = greatest<Cost>();
    int middle = 0;
    extend_paths<Most>(nearby.costs, stops, ranked_set(nearby.binomials, from.size, rank), from,
                       [&](int stop, std::uint32_t place, Cost cost) {
                         if (!Joins) {
                           other(stop, place) = cost;
                         } else if (cost += other(stop, other.row - 1 - place);
                                    cost <= best) {  // complements have opposite ranks
                           best = cost;
                           middle = stop;
                         }
                       });
    return {best, std::uint64_t{rank} << stop_bits | middle};
  }
};

template <int Most, class Cost, bool Joins>
scored_order<Cost> take_step(const cpu_executor& exec, const layer_step<Most, Cost, Joins>& step) {
  constexpr std::size_t items_per_set = 16;
  std::vector<scored_order<Cost>> bests(exec.threads_for(step.count * items_per_set));
  exec.run_tasks(bests.size(), [&](std::size_t part) {
    const auto local = step;  // which the compiler can keep in registers
    const index_range share = even_share(step.count, part, bests.size());
    auto best = scored_order<Cost>::none();
    for (std::size_t i = share.first; i < share.last(); ++i)
      best = std::min(best, local(*local.tables, local.first + i));
    bests[part] = best;
  });
  return *std::min_element(bests.begin(), bests.end());
}

#ifdef __CUDACC__
inline constexpr unsigned step_threads = 256;

template <int Most, class Cost, bool Joins>
__global__ void __launch_bounds__(step_threads)
    step_kernel(layer_step<Most, Cost, Joins> step, scored_order<Cost>* of_blocks) {
  // Through L1, each lookup would queue behind the loads of the states.
  __shared__ uint4 words[sizeof(step_tables<Cost>) / sizeof(uint4)];
#pragma unroll
  for (unsigned first = 0; first < sizeof(words) / sizeof(uint4); first += step_threads) {
    const unsigned i = first + threadIdx.x;
    if (i < sizeof(words) / sizeof(uint4)) words[i] = __ldg(reinterpret_cast<const uint4*>(step.tables) + i);
  }
  __syncthreads();
  wait_for_earlier_kernels();

  auto best = scored_order<Cost>::none();
  for (std::uint32_t i = blockIdx.x * step_threads + threadIdx.x; i < step.count; i += gridDim.x * step_threads) {
    best = lesser()(best, step(*reinterpret_cast<const step_tables<Cost>*>(words), step.first + i));
  }
  if constexpr (Joins) {
    best = block_minimum(best);
    if (threadIdx.x == 0) best.store_in(of_blocks[blockIdx.x]);
  }
}

/// Only a join blocks.
template <int Most, class Cost, bool Joins>
scored_order<Cost> take_step(const cuda_executor& exec, const layer_step<Most, Cost, Joins>& step) {
  const unsigned blocks = exec.blocks_for(ceil_div(step.count, step_threads));
  buffer<scored_order<Cost>> of_blocks(exec.context(), Joins ? blocks : 0);
  exec.launch(step_kernel<Most, Cost, Joins>, {.blocks = blocks, .threads = step_threads, .starts_early = true}, step,
              of_blocks.data());
  if (!Joins) return scored_order<Cost>::none();
  const auto bests = of_blocks.to_vector();
  return *std::min_element(bests.begin(), bests.end());
}
#endif

}  // namespace heddle::detail
