// Each thread scores several heads abreast, one in each lane of its vectors.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/order_scoring.hpp>

namespace heddle {
namespace detail {

/// Returns the best of `heads`, with the head as its index.
template <class Cost>
scored_order<Cost> best_head(const order_search& search, const edge_table<Cost>& edges, index_range heads) {
  constexpr std::size_t lanes = 8;
  using tail_in_lane = tail_edges<Cost, lanes>;
  auto best = scored_order<Cost>::none();
  for (std::uint64_t first = heads.first; first < heads.last(); first += lanes) {
    const auto head_in = [&](std::size_t lane) { return std::min<std::uint64_t>(first + lane, heads.last() - 1); };
    Cost tails[tail_in_lane::size];
    Cost costs[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane)
      search.gather_tail(edges, head_in(lane), tail_in_lane{tails + lane});
    for (std::size_t lane = 0; lane < lanes; ++lane) costs[lane] = best_tail<Cost>(tail_in_lane{tails + lane});
    for (std::size_t lane = 0; lane < lanes; ++lane) best = std::min(best, {costs[lane], head_in(lane)});
  }
  return best;
}

template <class T>
void lower_to(std::atomic<T>& least, T value) {
  for (T seen = least; value < seen && !least.compare_exchange_weak(seen, value);) {
  }
}

}  // namespace detail

template <class EdgeCost, class Cost>
void find_best_order(const cpu_executor& exec, int items, EdgeCost edge_cost, scored_order<Cost>* result,
                     const order_search_options& options = {}) {
  using namespace detail;
  const order_search search(items, options);
  exec.context().require_reachable("result", result, sizeof(*result));
  edge_table<Cost> edges{};
  edges.fill(items, edge_cost);

  const std::size_t heads = search.has_heads() ? search.last_head - search.first_head : 0;
  const std::size_t parts = exec.threads_for(heads * 64);
  std::vector<scored_order<Cost>> bests(parts);
  std::atomic<Cost> least_cost = greatest<Cost>();
  exec.run_tasks(parts, [&](std::size_t part) {
    const index_range share = even_share(heads, part, parts);
    bests[part] = best_head(search, edges, {search.first_head + share.first, share.size});
    if (options.best_by == best_by::atomic_minimum) lower_to(least_cost, bests[part].cost);
  });
  const auto best = options.best_by == best_by::atomic_minimum
                        ? std::ranges::find(bests, least_cost.load(), &scored_order<Cost>::cost)
                        : std::min_element(bests.begin(), bests.end());
  *result = search.best_of_head(edges, best->index);
}

}  // namespace heddle
