#include "histogram/edge_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace heddle::detail {

stored_edges::stored_edges(const context& ctx, span<const double> host_edges)
    : edges(ctx, host_edges),
      window_starts(ctx, 0),
      search{edges.data(), static_cast<std::uint32_t>(edges.size() - 1)} {
  const std::uint32_t bins = search.window;
  const auto inner = host_edges.subspan(1, bins - 1);
  if (inner.size() < 4) return;
  const std::size_t cells = 2 * inner.size();
  const double scale = static_cast<double>(cells) / (inner.back() - inner.front());
  if (!std::isnormal(scale)) return;
  search.origin = inner.front();
  search.scale = scale;
  search.last_cell = static_cast<double>(cells - 1);

  // A sample is past the edges in the cells before its own, and short of those in the cells after.
  std::vector<std::uint32_t> starts(cells);
  for (const double edge : inner) ++starts[search.cell_of(edge)];
  search.window = std::ranges::max(starts) + 1;
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::uint32_t& start : starts) start = std::min(start, bins - search.window);
  window_starts = buffer(ctx, starts);
  search.window_starts = window_starts.data();
}

}  // namespace heddle::detail
