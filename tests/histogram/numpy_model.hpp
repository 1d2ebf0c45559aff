// numpy.histogramdd, restated as a search in a list of edges, and the checks of every strategy against it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "histogram/reference.hpp"
#include "io/array.hpp"

namespace heddle::test {

/// An axis, beside the edges that it should have.
struct model_axis {
  static model_axis integer(std::size_t bins, std::int64_t first = 0);
  static model_axis regular(std::size_t bins, double low, double high);
  static model_axis from_edges(const context& ctx, const std::vector<double>& edges);

  model_axis with_flow() const { return {tested.with_flow(), edges, true}; }
  std::size_t extent() const { return edges.size() + (has_flow ? 1 : -1); }
  std::optional<std::size_t> bin_of(double x) const;

  axis tested;
  std::vector<double> edges;
  bool has_flow = false;
};

/// Samples of any type, in a context's memory and as doubles.
struct model_samples {
  model_samples(const context& ctx, any_span host);

  any_span view() const { return {stored.data(), values.size(), type}; }

  element_type type;
  std::vector<double> values;
  buffer<std::byte> stored;
};

/// Where each sample should go.
struct model_keys {
  static constexpr std::int64_t dropped = -1;
  static constexpr std::int64_t masked = -2;

  /// For `images` histograms of `samples` each, to which the axes are then added.
  explicit model_keys(std::size_t samples, std::size_t images = 1);

  /// `values` is repeated, if it has only one image.
  model_keys& add_axis(const model_axis& bins, const std::vector<double>& values);
  model_keys& add_mask(const std::vector<double>& mask);

  std::vector<std::int64_t> keys;
  std::size_t bins;
};

extern const std::vector<element_type> sample_types;

/// The values of `type` on each edge and on either side of it, the type's extremes, and NaN if it has one.
io::array around_edges(const model_axis& bins, element_type type);

/// Mostly within the axis, and some outside it.
io::array random_samples(std::mt19937_64& random, const model_axis& bins, element_type type, std::size_t size);

/// Of any kind, with or without flow bins.
model_axis random_axis(const context& ctx, std::mt19937_64& random, std::size_t most_bins);

void check_counts(const context& ctx, const std::vector<dimension>& dimensions, const model_keys& expected,
                  const std::optional<sample_view>& mask = {});

/// The weights must sum exactly in any order.
void check_sums(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                const std::vector<double>& weight_values, const model_keys& expected,
                const std::optional<sample_view>& mask = {});

/// One dimension.
void check_axis(const context& ctx, const model_axis& bins, any_span host);

}  // namespace heddle::test
