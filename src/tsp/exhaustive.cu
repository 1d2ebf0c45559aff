#include <heddle/primitives/find_best_order.hpp>

#include "tsp/strategies.hpp"

namespace heddle::detail {

template <class Cost>
stop_order by_exhaustive_search(const context& ctx, const route<Cost>& costs, const tsp_options& options,
                                best_by method) {
  edge_table<Cost> edges{};  // small enough to be a kernel's argument
  edges.fill(costs.stops, costs);
  const std::uint64_t heads = head_count(costs.stops);
  const std::uint64_t slice = slice_for(ctx, 20, 16);
  buffer<scored_order<Cost>> result(ctx, 1);
  auto best = scored_order<Cost>::none();
  progress_meter(ctx, options, static_cast<double>(heads))
      .in_slices(heads, slice, [&](std::uint64_t first, std::uint64_t size) {
        with_executor(ctx, [&](const auto& exec) {
          find_best_order(exec, costs.stops, edges, result.data(), {first, first + size, method});
        });
        best = std::min(best, result.read(0));
      });
  return order_at(costs.stops, best.index);
}

template stop_order by_exhaustive_search(const context&, const route<float>&, const tsp_options&, best_by);
template stop_order by_exhaustive_search(const context&, const route<double>&, const tsp_options&, best_by);

}  // namespace heddle::detail
