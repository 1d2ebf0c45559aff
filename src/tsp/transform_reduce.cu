// The plain composition: a transform-reduce over the permutation iterator.
#include <algorithm>
#include <vector>

#include <thrust/execution_policy.h>
#include <thrust/transform_reduce.h>

#include <heddle/primitives/executor.hpp>

#include "tsp/strategies.hpp"

#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#endif

namespace heddle::detail {
namespace {

template <class Cost>
struct score_order {
  const edge_table<Cost>* edges;
  int stops;

  template <class Order>
  HEDDLE_HOST_DEVICE scored_order<Cost> operator()(const Order& order) const {
    return {cost_along(order, stops, *edges), order.index()};
  }
};

template <class Orders, class Cost>
scored_order<Cost> best_among(const cpu_executor& exec, Orders orders, std::uint32_t count, score_order<Cost> score) {
  std::vector<scored_order<Cost>> bests(exec.threads_for(count));
  exec.run_tasks(bests.size(), [&](std::size_t part) {
    const index_range share = even_share(count, part, bests.size());
    bests[part] = thrust::transform_reduce(thrust::seq, orders + share.first, orders + share.last(), score,
                                           scored_order<Cost>::none(), lesser());
  });
  return *std::min_element(bests.begin(), bests.end());
}

#ifdef __CUDACC__
template <class Orders, class Cost>
scored_order<Cost> best_among(const cuda_executor& exec, Orders orders, std::uint32_t count, score_order<Cost> score) {
  auto best = buffer<scored_order<Cost>>::zeros(exec.context(), 1);  // CUB may leave the padding unset
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, orders, best.data(), count, lesser(), score,
                                              scored_order<Cost>::none(), exec.stream());
  });
  return best.read(0);
}
#endif

template <int Most, class Cost>
std::uint64_t best_index(const context& ctx, score_order<Cost> score, const tsp_options& options) {
  const permutations<Most> all(score.stops);
  const std::uint64_t slice = std::min<std::uint64_t>(slice_for(ctx, 23, 18), INT32_MAX);
  auto best = scored_order<Cost>::none();
  progress_meter(ctx, options, static_cast<double>(all.size()))
      .in_slices(all.size(), slice, [&](std::uint64_t first, std::uint64_t size) {
        best = std::min(best, with_executor(ctx, [&](const auto& exec) {
                          return best_among(exec, all.begin() + first, static_cast<std::uint32_t>(size), score);
                        }));
      });
  return best.index;
}

}  // namespace

template <class Cost>
stop_order by_transform_reduce(const context& ctx, const route<Cost>& costs, const tsp_options& options) {
  std::vector<edge_table<Cost>> table(1);
  table.front().fill(costs.stops, costs);
  const buffer edges(ctx, table);
  const score_order<Cost> score{edges.data(), costs.stops};
  const auto search = costs.stops <= 12   ? best_index<12, Cost>
                      : costs.stops <= 16 ? best_index<16, Cost>
                                          : best_index<20, Cost>;
  return order_at(costs.stops, search(ctx, score, options));
}

template stop_order by_transform_reduce(const context&, const route<float>&, const tsp_options&);
template stop_order by_transform_reduce(const context&, const route<double>&, const tsp_options&);

}  // namespace heddle::detail
