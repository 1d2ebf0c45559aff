// The distances that TSPLIB defines: formulas on coordinates, and layouts of listed weights.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/cities.hpp"

namespace heddle::io {

struct weight_type {
  std::string_view name;
  std::size_t dimensions;
  double (*distance)(const point&, const point&);
};

/// All but EXPLICIT.
std::span<const weight_type> weight_types();

/// GEO coordinates are degrees, a point, and minutes.
double geo_degrees(double coordinate);

/// A triangle that is listed by columns has the order of its mirror image by rows.
struct weight_format {
  std::string_view name;
  bool has_lower;
  bool has_diagonal;
  bool has_upper;

  std::size_t weights_for(std::size_t cities) const {
    return ((has_lower ? 1 : 0) + (has_upper ? 1 : 0)) * (cities * (cities - 1) / 2) + (has_diagonal ? cities : 0);
  }

  /// Where the weight between two different cities is in the list.
  std::size_t place_of(std::size_t from, std::size_t to, std::size_t cities) const;
};

std::span<const weight_format> weight_formats();

}  // namespace heddle::io
