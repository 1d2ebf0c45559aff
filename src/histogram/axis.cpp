#include <cmath>
#include <sstream>

#include <heddle/axis.hpp>
#include <heddle/count_strategy.hpp>

#include "histogram/edge_search.hpp"

namespace heddle {
namespace {

std::string text_of(double value) {
  std::ostringstream out;
  out.precision(15);
  out << value;
  return out.str();
}

}  // namespace

axis::axis(std::size_t bins, double low, double high) : bins_(bins), low_(low), high_(high) {
  if (bins < 1 || bins > max_bins) throw argument_error("an axis has from 1 to ", max_bins, " bins, not ", bins);
}

axis axis::integer(std::size_t bins, std::int64_t first) {
  constexpr std::int64_t limit = std::int64_t{1} << 51;
  if (first < -limit || first > limit) {
    throw argument_error("an integer axis starts within 2^51 of 0, where a double holds its edges, not at ", first);
  }
  const double low = static_cast<double>(first) - 0.5;
  return {bins, low, low + static_cast<double>(bins)};
}

axis axis::regular(std::size_t bins, double low, double high) {
  const auto refusal = [&](const char* cause) {
    return argument_error("the range from ", text_of(low), " to ", text_of(high), cause);
  };
  if (!std::isfinite(high - low)) throw refusal(" has no finite width");
  if (low > high) throw refusal(" runs backwards");
  const double margin = low == high ? 0.5 : 0;
  axis result(bins, low - margin, high + margin);
  if (low != high && (high - low) / static_cast<double>(bins) == 0) throw refusal(" is too narrow for its bins");
  return result;
}

axis axis::from_edges(const context& ctx, array_ref<const double> edges) {
  if (edges.size() < 2) throw argument_error("an axis needs at least 2 edges, not ", edges.size());
  context::cpu().require_reachable("edges", edges.data(), edges.size_bytes());
  axis result(edges.size() - 1, edges.front(), edges.back());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (!(edges[i - 1] <= edges[i])) {
      throw argument_error("edges must not fall, but edge ", i - 1, " is ", text_of(edges[i - 1]), " and edge ", i,
                           " is ", text_of(edges[i]));
    }
  }
  result.edges_ = std::make_shared<const detail::stored_edges>(ctx, edges);
  return result;
}

axis axis::with_flow() const {
  axis result = *this;
  result.has_flow_ = true;
  return result;
}

}  // namespace heddle
