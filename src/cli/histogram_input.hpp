// The samples, axes and weights that a command line asks for.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <heddle/axis.hpp>

#include "cli/histogram.hpp"
#include "io/array.hpp"

namespace heddle::cli {

struct histogram_input {
  std::vector<io::array> samples;
  std::vector<axis> axes;
  std::vector<std::array<double, 2>> ranges;  ///< With a bin per integer, these are the first and the last of those.
  io::shape bins;
  std::size_t total_bins = 1;
  std::optional<io::array> weights;
};

/// Checks that the options agree with each other, and returns the number of axes. It reads nothing.
std::size_t check_usage(const histogram_arguments& arguments);

histogram_input read_input(const histogram_arguments& arguments);

}  // namespace heddle::cli
