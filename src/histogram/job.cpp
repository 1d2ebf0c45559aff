#include "histogram/job.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <tuple>

#include <heddle/primitives/count_common.hpp>

namespace heddle::detail {
namespace {

struct named_view {
  std::string_view name;
  sample_view view;

  /// An array, which suits any image of its size.
  bool is_flat() const { return view.rows.size == 1; }

  named_bytes bytes() const {
    if (view.images.size * view.size() == 0) return {};
    std::size_t last = 0;
    for (const auto& [size, stride] : {view.images, view.rows, view.columns}) last += (size - 1) * stride;
    return {name, view.data, (last + 1) * view.type.bytes};
  }

  std::string shape() const {
    return (is_flat() ? "" : std::to_string(view.rows.size) + " x ") + std::to_string(view.columns.size);
  }
};

std::vector<named_view> list_inputs(const histogram_arguments& arguments) {
  constexpr std::array<std::string_view, max_dimensions> names{"input 1", "input 2", "input 3", "input 4"};
  const std::size_t rank = arguments.dimensions.size();
  if (rank < 1 || rank > max_dimensions) {
    throw argument_error("a histogram has from 1 to ", max_dimensions, " dimensions, not ", rank);
  }
  std::vector<named_view> inputs;
  inputs.reserve(rank + 2);
  for (std::size_t i = 0; i < rank; ++i) inputs.push_back({names[i], arguments.dimensions[i].samples});
  if (arguments.mask) {
    const element_type type = arguments.mask->type;
    if (!type.is_integer() || type.bytes != 1) throw argument_error("mask holds ", name(type), ", not bytes or bools");
    inputs.push_back({"mask", *arguments.mask});
    inputs.back().view.type = element_type_of<std::uint8_t>;
  }
  if (arguments.weights != nullptr) inputs.push_back({"weights", *arguments.weights});

  for (auto& [name, view] : inputs) {
    visit(view.type, [](auto) {});                                   // which refuses other types
    if (view.columns.size == 1) std::swap(view.rows, view.columns);  // a column of a table is an array
  }
  return inputs;
}

/// The images, rows and columns that all inputs share.
struct common_shape {
  explicit common_shape(const std::vector<named_view>& inputs) {
    const named_view& first = inputs.front();
    const auto image = std::ranges::find_if_not(inputs, &named_view::is_flat);
    const auto batch = std::ranges::find_if(inputs, [](const named_view& input) { return input.view.is_batch; });
    if (batch != inputs.end()) images = batch->view.images.size;
    for (const named_view& input : inputs) {
      const named_view& model = input.is_flat() || input.view.size() != first.view.size() ? first : *image;
      if (input.view.is_batch && input.view.images.size != images) {
        throw argument_error(batch->name, " is a batch of ", images, " but ", input.name, " is one of ",
                             input.view.images.size);
      }
      if (images != 0 && (input.view.size() != model.view.size() ||
                          (!input.is_flat() && input.view.rows.size != model.view.rows.size))) {
        throw argument_error(model.name, " has ", model.shape(), " samples but ", input.name, " has ", input.shape());
      }
    }
    // Rows that follow each other without a gap are read as one.
    const bool has_gaps = std::ranges::any_of(inputs, [](const named_view& input) {
      return !input.is_flat() && input.view.rows.stride != input.view.columns.size * input.view.columns.stride;
    });
    rows = has_gaps ? image->view.rows.size : 1;
    columns = has_gaps ? image->view.columns.size : first.view.size();
  }

  strided_array array_of(const named_view& input) const {
    const sample_view& view = input.view;
    return {view.data, view.type, view.columns.stride,
            input.is_flat() ? columns * view.columns.stride : view.rows.stride, view.is_batch ? view.images.stride : 0};
  }

  std::size_t images = 1;
  std::size_t rows;
  std::size_t columns;
};

/// Returns the bins of one histogram.
std::size_t check_output(const histogram_arguments& arguments, std::size_t images) {
  std::size_t bins = 1;
  for (const dimension& entry : arguments.dimensions) bins = std::min(bins * entry.axis.extent(), max_bins + 1);
  const bool is_too_large = bins > max_bins || images > max_bins / bins;
  if (!is_too_large && arguments.output_bins == images * bins) return bins;

  std::string shape = images == 1 ? "" : std::to_string(images);
  for (const dimension& entry : arguments.dimensions) {
    shape += (shape.empty() ? "" : " x ") + std::to_string(entry.axis.extent());
  }
  if (is_too_large) throw argument_error(shape, " bins are more than the limit of ", max_bins);
  throw argument_error(arguments.output.name, " has ", arguments.output_bins, " elements, but there are ", shape,
                       " bins");
}

axis_rule make_rule(const context& ctx, const strided_array& samples, const axis& bins, std::uint32_t stride,
                    std::vector<buffer<double>>& written_edges) {
  axis_rule rule{};
  rule.samples = samples;
  rule.bins = static_cast<std::uint32_t>(bins.bins());
  rule.low = bins.low();
  rule.high = bins.high();
  const std::uint32_t dropping_slot = ceil_div(axis_terms::dropped_key, stride);
  rule.terms = bins.has_flow() ? axis_terms{UINT32_MAX, rule.bins, stride, stride}
                               : axis_terms{dropping_slot, dropping_slot, stride, 0};
  if (const auto linear = linear_bins::fit(bins, samples.type)) {
    rule.how = axis_rule::method::linear;
    rule.linear = *linear;
  } else if (regular_bins::serves(bins)) {
    rule.how = axis_rule::method::regular;
    rule.regular = regular_bins(bins);
  } else if (const stored_edges* stored = bins.edges()) {
    ctx.require_reachable("an axis's list of edges", stored->edges.data(), stored->edges.size_bytes());
    rule.how = axis_rule::method::search;
    rule.search = stored->search;
  } else {
    rule.how = axis_rule::method::search;
    rule.search = {.edges = written_edges.emplace_back(write_edges(ctx, bins)).data(), .window = rule.bins};
  }
  return rule;
}

}  // namespace

histogram_job::histogram_job(const context& ctx, const histogram_arguments& arguments)
    : dimensions(static_cast<int>(arguments.dimensions.size())) {
  const std::vector<named_view> inputs = list_inputs(arguments);
  const common_shape shape(inputs);
  images = shape.images;
  samples = images * shape.rows * shape.columns;
  const auto bins = static_cast<std::uint32_t>(check_output(arguments, images));
  std::array<named_bytes, max_dimensions + 2> read{};
  std::ranges::transform(inputs, read.begin(), &named_view::bytes);
  std::apply(
      [&](const auto&... input) {
        check_memory(ctx, {input...}, {arguments.output, bytes_of_dropped(arguments.dropped)});
      },
      read);

  keys.shape = weights.shape = {index_level(shape.columns), index_level(shape.rows)};
  key_source& source = keys.source;
  source.image_bins = images > 1 ? bins : 0;
  const auto add_axis = [&](const axis& next, std::uint32_t stride) {
    source.axes[source.rank] = make_rule(ctx, shape.array_of(inputs[source.rank]), next, stride, written_edges);
    ++source.rank;
  };
  std::uint32_t stride = bins;
  for (const dimension& entry : arguments.dimensions) add_axis(entry.axis, stride /= entry.axis.extent());
  if (arguments.mask) add_axis(axis::regular(1, 1, 257), 1);
  if (arguments.weights != nullptr) weights.source = {shape.array_of(inputs.back())};
}

}  // namespace heddle::detail
