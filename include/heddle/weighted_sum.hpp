#pragma once

#include <heddle/detail/host_device.hpp>

namespace heddle {

/// A bin's sum of weights, and the sum of their squares, which estimates its variance.
struct weighted_sum {
  using term = double;

  double sum = 0;
  double sum_of_squares = 0;

  weighted_sum() = default;
  HEDDLE_HOST_DEVICE constexpr weighted_sum(double total, double squares) : sum(total), sum_of_squares(squares) {}
  HEDDLE_HOST_DEVICE constexpr explicit weighted_sum(double weight) : weighted_sum(weight, weight * weight) {}

  HEDDLE_HOST_DEVICE friend constexpr weighted_sum operator+(const weighted_sum& a, const weighted_sum& b) {
    return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares};
  }

  friend bool operator==(const weighted_sum&, const weighted_sum&) = default;
};

}  // namespace heddle
