#include "cli/axis.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <heddle/count_strategy.hpp>

namespace heddle::cli {

axis plan_axis(const io::path& file, any_span values, std::optional<std::size_t> bins) {
  if (!values.type().is_integer()) {
    throw io::file_error(file, "it holds ", name(values.type()), " values, but the histogram takes integers");
  }
  axis plan = visit(values.type(), [&]<class T>(T) {
    if (sizeof(T) == 1) return axis{double(std::numeric_limits<T>::lowest()), double(std::numeric_limits<T>::max()), 0};
    if (values.size() == 0) return axis{};
    const auto [least, most] = std::ranges::minmax(values.as<T>());
    return axis{std::min(static_cast<double>(least), 0.0), static_cast<double>(most), 0};
  });
  const double distinct = plan.high - plan.low + 1;
  if (!bins && distinct > max_bins) {
    throw io::file_error(
        file, fmt::format("its values span {} to {}, too many for a bin each; give --bins", plan.low, plan.high));
  }
  plan.bins = bins.value_or(static_cast<std::size_t>(std::min<double>(distinct, max_bins)));
  // As NumPy does, since equal bins need a range with some width.
  if (plan.low == plan.high && plan.bins > 1) plan = {plan.low - 0.5, plan.high + 0.5, plan.bins};
  return plan;
}

io::array to_bins(const io::array& values, const axis& plan) {
  const double step = (plan.high - plan.low) / static_cast<double>(plan.bins);
  std::vector<double> inner_edges(plan.bins - 1);
  for (std::size_t i = 1; i < plan.bins; ++i) inner_edges[i - 1] = static_cast<double>(i) * step + plan.low;

  const any_span elements = values.elements();
  io::array bins{element_type_of<std::uint32_t>, values.shape, std::vector<std::byte>(4 * elements.size())};
  visit(values.type, [&]<class T>(T) {
    std::ranges::transform(elements.as<T>(), reinterpret_cast<std::uint32_t*>(bins.bytes.data()), [&](T value) {
      return std::ranges::upper_bound(inner_edges, static_cast<double>(value)) - inner_edges.begin();
    });
  });
  return bins;
}

}  // namespace heddle::cli
