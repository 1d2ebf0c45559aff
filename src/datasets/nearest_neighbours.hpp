#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heddle::datasets {

/// Draws points uniformly in a square or a cube, numbers them in Morton order, and lists the `nearest` others of each.
std::vector<std::int32_t> nearest_neighbours(std::size_t points, int dimensions, int nearest, std::uint64_t seed);

}  // namespace heddle::datasets
