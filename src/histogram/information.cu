// The entropy of counts c that sum to n is (n ln n - sum of c ln c) / n, so sums over segments give all that is needed.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <heddle/count_strategy.hpp>
#include <heddle/detail/divider.hpp>
#include <heddle/information.hpp>
#include <heddle/primitives/segmented_reduce.hpp>

#include "primitives/value_at.hpp"

namespace heddle {
namespace {

using detail::divider;

/// The same bits wherever it is used, so that a lone count has an entropy of exactly 0.
HEDDLE_HOST_DEVICE double times_its_log(double count) {
  return count == 0 ? 0 : detail::rounded_product(count, log(count));
}

HEDDLE_HOST_DEVICE double at_least(double floor, double value) {
  return value < floor ? floor : value;  // which keeps a NaN
}

HEDDLE_HOST_DEVICE double entropy_of(double total, double sum_of_terms) {
  return total == 0 && sum_of_terms == 0 ? 0 : at_least(0, (times_its_log(total) - sum_of_terms) / total);
}

struct cell_sums {
  double total;
  double terms;

  HEDDLE_HOST_DEVICE cell_sums operator+(const cell_sums& other) const {
    return {total + other.total, terms + other.terms};
  }
};

struct joint_sums {
  cell_sums cells;
  double row_terms;
  double column_terms;

  HEDDLE_HOST_DEVICE joint_sums operator+(const joint_sums& other) const {
    return {cells + other.cells, row_terms + other.row_terms, column_terms + other.column_terms};
  }
};

struct cell_reader {
  const void* counts;
  element_type type;

  HEDDLE_HOST_DEVICE double count_at(std::int64_t cell) const { return detail::value_at(counts, type, cell); }

  HEDDLE_HOST_DEVICE cell_sums operator()(std::int64_t cell) const {
    const double count = count_at(cell);
    return {count, times_its_log(count)};
  }
};

/// Returns the bins of each histogram.
template <class Result>
std::size_t check_arguments(const context& ctx, any_span counts, span<Result> results) {
  if (counts.type().is_integer() ? counts.type().bytes < sizeof(std::uint32_t)
                                 : counts.type() != element_type_of<double>) {
    throw argument_error("counts holds ", name(counts.type()), ", not integers of 32 or 64 bits or doubles");
  }
  if (counts.size() > max_bins) throw argument_error("counts has ", counts.size(), " bins; the limit is ", max_bins);
  if (results.empty() ? counts.size() != 0 : counts.size() % results.size() != 0) {
    throw argument_error("cannot cut ", counts.size(), " counts into ", results.size(),
                         " equal histograms, one for each result");
  }
  check_memory(ctx, {counts.bytes("counts")}, {bytes_of("results", results)});
  return results.empty() ? 0 : counts.size() / results.size();
}

/// Reduces segments of about one length. A few lanes for each do best, unless the segments are long and few.
template <class Executor, class Segments, class Transform, class Output>
void sum_segments(const Executor& exec, const Segments& list, std::size_t longest, Transform transform, Output output) {
  const auto sum = sum_of<decltype(transform(0))>();
  const std::size_t lanes_to_fill =
      std::size_t{1024} * exec.context().hardware().processors / std::max<std::int64_t>(list.count, 1);
  const auto lanes = static_cast<unsigned>(
      std::bit_floor(std::clamp<std::size_t>(std::min(std::max(lanes_to_fill, longest / 16), longest), 4, 32)));
  if (longest <= 64 * lanes || lanes_to_fill <= 8) {
    segmented_reduce_by_lanes(exec, list, lanes, transform, sum, output);
  } else {
    segmented_reduce(exec, list, transform, sum, output);
  }
}

struct store_entropy {
  double unit;
  double* results;

  HEDDLE_HOST_DEVICE void operator()(std::int64_t histogram, const cell_sums& sums) const {
    results[histogram] = entropy_of(sums.total, sums.terms) / unit;
  }
};

/// The lines of a joint histogram are its rows and then its columns, so each cell is an item twice.
struct joint_lines {
  divider<std::uint32_t> rows;
  std::uint32_t columns;
  divider<std::uint32_t> lines;
  divider<std::uint32_t> items;

  HEDDLE_HOST_DEVICE std::uint32_t cells() const { return items.divisor() / 2; }
};

struct first_item_of_line {
  joint_lines shape;

  HEDDLE_HOST_DEVICE std::int64_t operator()(std::int64_t index) const {
    const auto [histogram, line] = shape.lines(static_cast<std::uint32_t>(index));
    const std::uint32_t rows = shape.rows.divisor();
    return std::int64_t{histogram} * shape.items.divisor() +
           (line < rows ? line * shape.columns : shape.cells() + (line - rows) * rows);
  }
};

struct read_line_item {
  joint_lines shape;
  cell_reader cell;

  HEDDLE_HOST_DEVICE cell_sums operator()(std::int64_t index) const {
    const auto [histogram, item] = shape.items(static_cast<std::uint32_t>(index));
    const auto [column, row] = shape.rows(item - shape.cells());
    const bool is_in_row = item < shape.cells();
    const double count = cell.count_at(histogram * shape.cells() + (is_in_row ? item : row * shape.columns + column));
    return {count, is_in_row ? times_its_log(count) : 0};
  }
};

struct read_line {
  joint_lines shape;
  const cell_sums* lines;

  HEDDLE_HOST_DEVICE joint_sums operator()(std::int64_t index) const {
    const cell_sums line = lines[index];
    const double term = times_its_log(line.total);
    const bool is_row = shape.lines(static_cast<std::uint32_t>(index)).remainder < shape.rows.divisor();
    return is_row ? joint_sums{line, term, 0} : joint_sums{{}, 0, term};
  }
};

struct store_information {
  joint_information* results;

  HEDDLE_HOST_DEVICE void operator()(std::int64_t histogram, const joint_sums& sums) const {
    const double a = entropy_of(sums.cells.total, sums.row_terms);
    const double b = entropy_of(sums.cells.total, sums.column_terms);
    const double joint = entropy_of(sums.cells.total, sums.cells.terms);
    results[histogram] = {a, b, joint, at_least(0, a + b - joint), joint == 0 ? 1 : at_least(1, (a + b) / joint)};
  }
};

}  // namespace

void entropy(const context& ctx, any_span counts, array_ref<double> results, const entropy_options& options) {
  const std::size_t bins = check_arguments<double>(ctx, counts, results);
  const double unit = options.normalized && bins > 1 ? std::log(static_cast<double>(bins)) : 1;
  with_executor(ctx, [&](const auto& exec) {
    sum_segments(exec, equal_segments(results.size(), bins), bins, cell_reader{counts.data(), counts.type()},
                 store_entropy{unit, results.data()});
  });
}

void mutual_information(const context& ctx, any_span counts, std::size_t rows, std::size_t columns,
                        array_ref<joint_information> results) {
  const std::size_t bins = check_arguments<joint_information>(ctx, counts, results);
  if (results.empty()) return;
  if (bins == 0 || rows == 0 || bins % rows != 0 || bins / rows != columns) {
    throw argument_error("counts has ", bins, " bins for each of ", results.size(), " results, not ", rows, " x ",
                         columns);
  }
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const joint_lines shape{divider(narrow(rows)), narrow(columns), divider(narrow(rows + columns)),
                          divider(narrow(2 * bins))};
  buffer<cell_sums> lines(ctx, results.size() * (rows + columns));

  with_executor(ctx, [&](const auto& exec) {
    sum_segments(exec, segments(lines.size(), 2 * counts.size(), first_item_of_line{shape}), std::max(rows, columns),
                 read_line_item{shape, {counts.data(), counts.type()}}, store_to{lines.data()});
    sum_segments(exec, equal_segments(results.size(), rows + columns), rows + columns, read_line{shape, lines.data()},
                 store_information{results.data()});
  });
}

}  // namespace heddle
