// best_of(exec, count, score): the least `score(i)` for i below `count`, on the host. Blocks.
//
// Unlike CUB's reduction it gives a thread one item at a time, which suits a functor of a thousand instructions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <heddle/primitives/for_each.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/block_minimum.cuh>
#endif

namespace heddle::detail {

template <class Score>
auto best_of(const cpu_executor& exec, std::uint32_t count, Score score) {
  using result = decltype(score(0));
  std::vector<result> bests(exec.threads_for(count));
  exec.run_tasks(bests.size(), [&](std::size_t part) {
    const index_range share = even_share(count, part, bests.size());
    result best = result::none();
    for (std::size_t i = share.first; i < share.last(); ++i) best = std::min(best, score(i));
    bests[part] = best;
  });
  return *std::min_element(bests.begin(), bests.end());
}

#ifdef __CUDACC__
template <class Score, class Result>
__global__ void __launch_bounds__(for_each_threads)
    best_of_kernel(std::uint32_t count, Score score, Result* of_blocks) {
  Result best = Result::none();
  for (std::uint32_t i = blockIdx.x * for_each_threads + threadIdx.x; i < count; i += gridDim.x * for_each_threads) {
    best = lesser()(best, score(i));
  }
  best = block_minimum(best);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = best;
}

template <class Score>
auto best_of(const cuda_executor& exec, std::uint32_t count, Score score) {
  using result = decltype(score(0));
  const unsigned blocks = exec.blocks_for(ceil_div(count, for_each_threads));
  buffer<result> of_blocks(exec.context(), blocks);
  exec.launch(best_of_kernel<Score, result>, {blocks, for_each_threads}, count, score, of_blocks.data());
  const std::vector<result> bests = of_blocks.to_vector();
  return *std::min_element(bests.begin(), bests.end());
}
#endif

}  // namespace heddle::detail
