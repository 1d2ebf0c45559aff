// Turns a file's integers into bin numbers.
#pragma once

#include <cstddef>
#include <optional>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::cli {

struct axis {
  double low;
  double high;
  std::size_t bins;

  bool value_is_bin() const { return low == 0 && static_cast<double>(bins) == high + 1; }
};

/// The type's range for 8-bit input; else from 0, or from the least value if that is negative, to the largest.
axis plan_axis(const io::path& file, any_span values, std::optional<std::size_t> bins);

/// Equal bins from `low` to `high`, the last one closed, with NumPy's edges.
io::array to_bins(const io::array& values, const axis& plan);

}  // namespace heddle::cli
