#pragma once

#include <ostream>
#include <string_view>
#include <vector>

#include "io/cities.hpp"

namespace heddle::io {

/// Draws the cities, with their numbers, and the way through them. Cities without places are put on a circle.
void write_tour_svg(std::ostream& out, const cities& map, const std::vector<int>& order, bool is_closed,
                    std::string_view title);

}  // namespace heddle::io
