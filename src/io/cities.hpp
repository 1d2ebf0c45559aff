// A travelling salesman instance as a file holds it.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace heddle::io {

using point = std::array<double, 3>;

struct cities {
  std::string name;
  std::size_t count = 0;

  /// Where each city is on a map, with x to the right and y up. It may be empty.
  std::vector<point> places;

  /// If empty, distances are Euclidean among `places`. They are computed on demand, as their matrix can be huge.
  std::function<double(std::size_t, std::size_t)> distance;
};

/// TSPLIB, or a table of coordinates: the columns in `names`; by default those called x, y and z, or else all.
cities read_cities(const path& file, const std::vector<std::string>& names = {});

}  // namespace heddle::io
