// The checked arguments of a histogram, as the columns that the primitives read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <heddle/histogram.hpp>

#include "histogram/columns.hpp"

namespace heddle::detail {

struct histogram_arguments {
  const std::vector<dimension>& dimensions;
  const sample_view* weights;
  const std::optional<sample_view>& mask;
  named_bytes output;
  std::size_t output_bins;
  const std::uint64_t* dropped;
};

struct histogram_job {
  histogram_job(const context& ctx, const histogram_arguments& arguments);

  /// Stores, or adds, the number of samples that pass the mask and miss an axis. It reads the samples again.
  void count_dropped(const context& ctx, std::uint64_t* dropped, bool accumulate) const;

  std::size_t images = 1;
  std::size_t samples = 0;  ///< Of all images.
  int dimensions;
  key_column keys{};
  weight_column weights{};
  std::vector<buffer<double>> written_edges;
};

/// Writes out the edges of equal bins that are too narrow for `regular_bins`, so that they can be searched.
buffer<double> write_edges(const context& ctx, const axis& bins);

}  // namespace heddle::detail
