#include "cli/histogram.hpp"

#include <cmath>

#include <heddle/histogram.hpp>

#include "cli/axis.hpp"
#include "io/formats.hpp"

namespace heddle::cli {
namespace {

struct binned_input {
  std::vector<io::array> columns;
  io::shape bins;
  json ranges = json::array();
};

binned_input read_input(const histogram_arguments& arguments) {
  binned_input input;
  std::vector<axis> axes;
  for (const std::string& file : arguments.files) {
    const io::array& column = input.columns.emplace_back(io::read_array(file));
    if (column.shape != input.columns.front().shape) {
      throw io::file_error(file, "its shape is ", io::to_string(column.shape), " but that of ", arguments.files.front(),
                           " is ", io::to_string(input.columns.front().shape));
    }
    std::optional<std::size_t> bins;
    if (!arguments.bins.empty()) bins = arguments.bins[axes.size() % arguments.bins.size()];
    const axis& plan = axes.emplace_back(plan_axis(file, column.elements(), bins));
    input.bins.push_back(plan.bins);
    input.ranges.push_back({plan.low, plan.high});
  }
  if (axes.size() == 2 && axes[0].bins * axes[1].bins > max_bins) {
    throw error(io::to_string(input.bins), " bins are more than the limit of ", max_bins, "; give fewer with --bins");
  }
  if (!std::ranges::all_of(axes, &axis::value_is_bin) || input.columns.front().type != input.columns.back().type) {
    for (std::size_t i = 0; i < axes.size(); ++i) input.columns[i] = to_bins(input.columns[i], axes[i]);
  }
  return input;
}

double mutual_information(const std::vector<std::uint64_t>& counts, std::size_t rows, std::size_t columns) {
  std::vector<double> row_sums(rows);
  std::vector<double> column_sums(columns);
  double total = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto count = static_cast<double>(counts[i]);
    row_sums[i / columns] += count;
    column_sums[i % columns] += count;
    total += count;
  }
  double information = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto count = static_cast<double>(counts[i]);
    if (count != 0) {
      information += count / total * std::log(count * total / (row_sums[i / columns] * column_sums[i % columns]));
    }
  }
  return information;
}

}  // namespace

void run_histogram(const histogram_arguments& arguments, const console& streams) {
  const common_options& common = arguments.common;
  const std::size_t rank = arguments.files.size();
  if (arguments.bins.size() > rank) {
    throw usage_error("--bins has ", arguments.bins.size(), " numbers for ", rank, " axes");
  }
  if (!common.output.empty()) io::require_writable(common.output, rank);
  common.protect(arguments.files);

  const binned_input input = read_input(arguments);
  const std::size_t samples = input.columns.front().elements().size();
  const std::size_t bins = input.bins.front() * (rank == 2 ? input.bins.back() : 1);
  const context ctx = common.make_context(false);
  std::vector<staged_array> columns;
  columns.reserve(rank);
  for (const io::array& column : input.columns) columns.emplace_back(ctx, column.elements());
  buffer<std::uint64_t> counts(ctx, bins);
  const auto count = [&](std::size_t size, const histogram_options& options) {
    if (rank == 1) {
      bincount(ctx, columns[0].view().first(size), counts, options);
    } else {
      histogram2d(ctx, columns[0].view().first(size), columns[1].view().first(size),
                  as_matrix(counts, input.bins[0], input.bins[1]), options);
    }
  };

  buffer<std::uint64_t> dropped(ctx, 1);
  count(samples, {.strategy = common.strategy_as<histogram_strategy>(), .dropped = dropped.data()});
  const std::vector<std::uint64_t> result = counts.to_vector();

  report summary(common, ctx);
  summary.add("samples", samples);
  summary.add("dropped", dropped.to_vector().front());
  summary.add("bins", input.bins);
  summary.add("range", input.ranges);
  if (rank == 2) summary.add("mutual_information", mutual_information(result, input.bins[0], input.bins[1]));
  if (common.compare) {
    const auto all = piloted_contenders<histogram_strategy>(
        ctx, samples, std::max<std::size_t>(bins, 1 << 22),
        [&](histogram_strategy strategy, std::size_t size) { count(size, {.strategy = strategy}); });
    summary.add_comparison(compare(ctx, all, same_as(ctx, counts, result)),
                           name(choose_count_strategy(ctx.hardware(), samples, bins)));
  }
  if (!common.output.empty() && summary.is_sound()) io::write_array(common.output, {result, input.bins});
  summary.print(streams.out);
}

}  // namespace heddle::cli
