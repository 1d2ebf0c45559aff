// How the samples of one dimension of a histogram fall into bins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <heddle/context.hpp>
#include <heddle/view.hpp>

namespace heddle {
namespace detail {
struct stored_edges;
}

/// A sample is converted to double, and bin i holds those from edge i up to edge i + 1. The last bin also holds its
/// upper edge. Cheap to copy.
class axis {
 public:
  /// A bin for each whole number from `first`. The edges lie halfway between them.
  static axis integer(std::size_t bins, std::int64_t first = 0);

  /// Equal bins, with the edges of `numpy.linspace(low, high, bins + 1)`. Where `low` equals `high`, the range is
  /// widened by 0.5 each way, as in NumPy.
  static axis regular(std::size_t bins, double low, double high);

  /// `edges` is a host range that never falls. It is copied to the context's memory, so this blocks.
  static axis from_edges(const context& ctx, array_ref<const double> edges);

  /// This axis with a bin before the first for smaller samples, and one after the last for larger ones and NaN.
  axis with_flow() const;

  std::size_t bins() const { return bins_; }
  double low() const { return low_; }
  double high() const { return high_; }
  bool has_flow() const { return has_flow_; }

  /// The bins, with the flow bins if there are any: this dimension's length in the output.
  std::size_t extent() const { return bins_ + (has_flow_ ? 2 : 0); }

  /// Null if the bins are equal.
  const detail::stored_edges* edges() const { return edges_.get(); }

 private:
  axis(std::size_t bins, double low, double high);

  std::size_t bins_;
  double low_;
  double high_;
  bool has_flow_ = false;
  std::shared_ptr<const detail::stored_edges> edges_;
};

}  // namespace heddle
