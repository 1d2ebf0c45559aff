#include "datasets/nearest_neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "datasets/random.hpp"

namespace heddle::datasets {
namespace {

constexpr int bits_per_axis = 17;
using point = std::array<std::int32_t, 3>;

/// Points in a grid of cells. A cell's points are consecutive, since both are in Morton order.
class point_grid {
 public:
  point_grid(std::size_t count, int dimensions, int per_cell, std::uint64_t seed)
      : dimensions_(dimensions),
        levels_(std::max(0, static_cast<int>(std::log2(2.0 * static_cast<double>(count) / per_cell)) / dimensions)),
        points_(count),
        cell_starts_((std::size_t{1} << levels_ * dimensions) + 1),
        spread_(std::size_t{1} << levels_) {
    for (std::size_t cell = 0; cell < spread_.size(); ++cell) {
      for (int bit = 0; bit < levels_; ++bit) spread_[cell] |= (cell >> bit & 1) << bit * dimensions;
    }
    // Uniform points have uniform Morton codes, and sorted uniform numbers are running sums of exponential ones.
    std::vector<double> sums(count + 1);
#pragma omp parallel for
    for (std::size_t i = 0; i <= count; ++i) sums[i] = -std::log1p(-random_fraction(seed, i));
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const double scale = (std::exp2(bits_per_axis * dimensions) - 1) / sums.back();
    const auto code_of = [&](std::size_t i) { return static_cast<std::uint64_t>(sums[i] * scale); };
#pragma omp parallel for
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t code = code_of(i);
      for (int axis = 0; axis < dimensions; ++axis) {
        for (int bit = 0; bit < bits_per_axis; ++bit) {
          points_[i][axis] |= static_cast<int>(code >> (bit * dimensions + axis) & 1) << bit;
        }
      }
    }
    for (std::size_t i = 0; i < count; ++i) ++cell_starts_[(code_of(i) >> cell_bits() * dimensions) + 1];
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  }

  using candidate = std::pair<std::int64_t, std::int32_t>;  ///< A squared distance and a point.

  /// Leaves the nearest at the front of `found`. Searches ever more cells until no point outside them can be nearer.
  void find_nearest(std::int32_t centre, int nearest, std::vector<candidate>& found) const {
    for (int reach = 1;; ++reach) {
      found.clear();
      collect(centre, reach, found);
      if (std::ssize(found) < nearest) continue;
      std::nth_element(found.begin(), found.begin() + nearest - 1, found.end());
      const std::int64_t radius = std::int64_t{reach} << cell_bits();
      if (found[nearest - 1].first <= radius * radius) return;
    }
  }

 private:
  int cell_bits() const { return bits_per_axis - levels_; }

  void collect(std::int32_t centre, int reach, std::vector<candidate>& found) const {
    const point& here = points_[centre];
    point low{};
    point high{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      low[axis] = std::max((here[axis] >> cell_bits()) - reach, 0);
      high[axis] = std::min((here[axis] >> cell_bits()) + reach, (1 << levels_) - 1);
    }
    for (int z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int x = low[0]; x <= high[0]; ++x) {
          const std::size_t cell = spread_[x] | spread_[y] << 1 | spread_[z] << 2;
          for (std::int32_t other = cell_starts_[cell]; other < cell_starts_[cell + 1]; ++other) {
            std::int64_t squared = 0;
            for (int axis = 0; axis < 3; ++axis) {
              squared += std::int64_t{points_[other][axis] - here[axis]} * (points_[other][axis] - here[axis]);
            }
            if (other != centre) found.emplace_back(squared, other);
          }
        }
      }
    }
  }

  int dimensions_;
  int levels_;
  std::vector<point> points_;
  std::vector<std::int32_t> cell_starts_;
  std::vector<std::size_t> spread_;  ///< A cell's coordinate, with its bits moved apart.
};

}  // namespace

std::vector<std::int32_t> nearest_neighbours(std::size_t points, int dimensions, int nearest, std::uint64_t seed) {
  const point_grid grid(points, dimensions, nearest, seed);
  std::vector<std::int32_t> neighbours(points * nearest);
#pragma omp parallel
  {
    std::vector<point_grid::candidate> found;
#pragma omp for
    for (std::size_t i = 0; i < points; ++i) {
      grid.find_nearest(static_cast<std::int32_t>(i), nearest, found);
      for (int k = 0; k < nearest; ++k) neighbours[i * nearest + k] = found[k].second;
    }
  }
  return neighbours;
}

}  // namespace heddle::datasets
