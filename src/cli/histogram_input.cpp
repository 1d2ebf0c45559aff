#include "cli/histogram_input.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <heddle/histogram.hpp>

#include "io/formats.hpp"
#include "io/text.hpp"

namespace heddle::cli {
namespace {

using range = std::array<double, 2>;

constexpr std::size_t default_float_bins = 10;  // as in NumPy

range parse_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto low = io::parse_number<double>(io::trimmed(text.substr(0, colon)));
  const auto high = io::parse_number<double>(io::trimmed(text.substr(colon + 1)));
  if (colon == std::string_view::npos || !low || !high || !std::isfinite(*high - *low) || *low > *high) {
    throw usage_error("--range has ", io::in_quotes(text), ", but takes LO:HI, two finite numbers in rising order");
  }
  return {*low, *high};
}

/// The type's for 8-bit input; from 0 for other integers, unless some are negative; else that of the finite values.
range default_range(any_span values) {
  return visit(values.type(), [&]<class T>(T) -> range {
    using limits = std::numeric_limits<T>;
    if (sizeof(T) == 1) return {double(limits::lowest()), double(limits::max())};
    T least = limits::is_integer ? 0 : limits::max();
    T most = limits::lowest();
    for (const T value : values.as<T>()) {
      if (!std::isfinite(value)) continue;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    if (values.size() == 0 || least > most) return {0, limits::is_integer ? 0 : 1};
    return {static_cast<double>(least), static_cast<double>(most)};
  });
}

/// One value serves every axis.
template <class T>
const T* for_axis(const std::vector<T>& values, std::size_t index) {
  return values.empty() ? nullptr : &values[index % values.size()];
}

void add_axis(histogram_input& input, const histogram_arguments& arguments, const io::path& file) {
  const std::size_t index = input.axes.size();
  const any_span values = input.samples[index].elements();
  const std::string* typed = for_axis(arguments.ranges, index);
  const auto [low, high] = typed != nullptr ? parse_range(*typed) : default_range(values);
  const std::size_t* bins = for_axis(arguments.bins, index);
  const bool is_per_value =
      bins == nullptr && values.type().is_integer() && low == std::floor(low) && high == std::floor(high);
  if (is_per_value && (high - low >= max_bins || std::abs(low) > 0x1p51)) {
    throw io::file_error(file,
                         fmt::format("its values span {} to {}, too much for a bin each; give --bins", low, high));
  }
  const axis& added = input.axes.emplace_back(
      is_per_value ? axis::integer(static_cast<std::size_t>(high - low) + 1, static_cast<std::int64_t>(low))
                   : axis::regular(bins != nullptr ? *bins : default_float_bins, low, high));
  input.ranges.push_back(is_per_value ? range{low, high} : range{added.low(), added.high()});
  input.bins.push_back(added.bins());
  input.total_bins = std::min(input.total_bins * added.bins(), max_bins + 1);
}

/// A column of a table is a vector, so extents of 1 do not count.
void check_matches(const io::path& file, const io::array& data, const io::path& first_file, const io::array& first) {
  const auto squeezed = [](io::shape extents) {
    std::erase(extents, 1);
    return extents;
  };
  io::require_real(file, data);
  if (squeezed(data.shape) != squeezed(first.shape)) {
    throw io::file_error(file, "its shape is ", io::to_string(data.shape), " but that of ", first_file.string(), " is ",
                         io::to_string(first.shape));
  }
}

/// Counting does not care about the order of the samples, as long as all the arrays have the same one.
void put_in_one_order(histogram_input& input) {
  if (std::ranges::all_of(input.samples, &io::array::is_column_major) &&
      (!input.weights || input.weights->is_column_major)) {
    return;
  }
  for (io::array& samples : input.samples) io::make_row_major(samples);
  if (input.weights) io::make_row_major(*input.weights);
}

}  // namespace

std::size_t check_usage(const histogram_arguments& arguments) {
  if (!arguments.columns.empty() && arguments.files.size() > 1) {
    throw usage_error("--columns takes its axes from one table, but there are ", arguments.files.size(), " files");
  }
  const std::size_t rank = std::max(arguments.files.size(), arguments.columns.size());
  if (rank > max_dimensions) throw usage_error("--columns has ", rank, " names; the limit is ", max_dimensions);
  const auto check_count = [&](const char* option, std::size_t count) {
    if (count > 1 && count != rank)
      throw usage_error(option, " has ", count, " values for ", rank, rank == 1 ? " axis" : " axes");
  };
  check_count("--bins", arguments.bins.size());
  for (const std::string& text : arguments.ranges) parse_range(text);
  check_count("--range", arguments.ranges.size());
  return rank;
}

histogram_input read_input(const histogram_arguments& arguments) {
  histogram_input input;
  const std::string& first_file = arguments.files.front();
  const bool weights_are_a_column =
      !arguments.columns.empty() && !arguments.weights.empty() && !io::has_array_extension(arguments.weights);
  if (arguments.columns.empty()) {
    for (const std::string& file : arguments.files) input.samples.push_back(io::read_array_as_stored(file));
  } else {
    std::vector<std::string> names = arguments.columns;
    if (weights_are_a_column) names.push_back(arguments.weights);
    input.samples = io::read_columns(first_file, names);
  }

  if (weights_are_a_column) {
    input.weights = std::move(input.samples.back());
    input.samples.pop_back();
  } else if (!arguments.weights.empty()) {
    input.weights = io::read_array_as_stored(arguments.weights);
    check_matches(arguments.weights, *input.weights, first_file, input.samples.front());
  }

  for (std::size_t i = 0; i < input.samples.size(); ++i) {
    const std::string& file = *for_axis(arguments.files, i);
    check_matches(file, input.samples[i], first_file, input.samples.front());
    add_axis(input, arguments, file);
  }
  if (input.total_bins > max_bins) {
    throw error(io::to_string(input.bins), " bins are more than the limit of ", max_bins, "; give fewer with --bins");
  }
  put_in_one_order(input);
  return input;
}

}  // namespace heddle::cli
