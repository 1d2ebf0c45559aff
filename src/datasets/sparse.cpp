#include "datasets/sparse.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>

#include "datasets/nearest_neighbours.hpp"
#include "datasets/random.hpp"

namespace heddle::datasets {
namespace {

struct position {
  std::int64_t row;
  std::int64_t column;
};

constexpr position no_entry{-1, -1};

/// `entry(i)` for i below `count` gives the positions, in any order and with repeats.
template <class Entry>
sparse_pattern assemble(std::size_t rows, std::size_t columns, std::size_t count, Entry entry) {
  std::vector<std::int32_t> starts(rows + 1);
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) {
    if (const position at = entry(i); at.row >= 0) ++std::atomic_ref(starts[at.row]);
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> loose(starts.back());
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) {
    if (const position at = entry(i); at.row >= 0) {
      loose[--std::atomic_ref(starts[at.row])] = static_cast<std::int32_t>(at.column);
    }
  }

  sparse_pattern pattern{rows, columns, std::vector<std::int32_t>(rows + 1)};
#pragma omp parallel for schedule(dynamic, 256)
  for (std::size_t row = 0; row < rows; ++row) {
    const auto first = loose.begin() + starts[row];
    const auto last = loose.begin() + starts[row + 1];
    std::sort(first, last);
    pattern.offsets[row + 1] = static_cast<std::int32_t>(std::unique(first, last) - first);
  }
  std::inclusive_scan(pattern.offsets.begin(), pattern.offsets.end(), pattern.offsets.begin());
  pattern.indices.resize(pattern.offsets.back());
#pragma omp parallel for
  for (std::size_t row = 0; row < rows; ++row) {
    std::copy_n(loose.begin() + starts[row], pattern.offsets[row + 1] - pattern.offsets[row],
                pattern.indices.begin() + pattern.offsets[row]);
  }
  return pattern;
}

std::int64_t grid_side(std::size_t points, int dimensions) {
  const auto side = std::max<std::int64_t>(2, std::llround(std::pow(points, 1.0 / dimensions)));
  return side % 32 == 0 ? side + 1 : side;
}

sparse_pattern stencil5(std::size_t entries, std::int64_t border) {
  const std::int64_t per_point = 5 + 2 * border;
  const std::int64_t side = grid_side(entries / per_point, 2);
  const std::int64_t size = side * side + border;
  return assemble(size, size, size * per_point, [=](std::int64_t i) {
    const std::int64_t point = i % size;
    const std::int64_t arm = i / size;
    if (arm >= 5 + border) return position{size - 1 - (arm - 5 - border), point};
    if (arm >= 5) return position{point, size - 1 - (arm - 5)};
    const std::int64_t x = point % side + std::array{0, -1, 1, 0, 0}[arm];
    const std::int64_t y = point / side + std::array{0, 0, 0, -1, 1}[arm];
    return point < side * side && std::min(x, y) >= 0 && std::max(x, y) < side ? position{point, y * side + x}
                                                                               : no_entry;
  });
}

sparse_pattern stencil27(std::size_t entries) {
  const std::int64_t side = grid_side(entries / 27, 3);
  const std::int64_t size = side * side * side;
  return assemble(size, size, size * 27, [=](std::int64_t i) {
    const std::int64_t point = i / 27;
    const std::int64_t x = point % side + i % 3 - 1;
    const std::int64_t y = point / side % side + i / 3 % 3 - 1;
    const std::int64_t z = point / side / side + i / 9 % 3 - 1;
    return std::min({x, y, z}) >= 0 && std::max({x, y, z}) < side ? position{point, (z * side + y) * side + x}
                                                                  : no_entry;
  });
}

sparse_pattern joined_points(std::size_t entries, int dimensions, std::int64_t nearest, std::int64_t unknowns,
                             std::uint64_t seed) {
  // Joining both ways adds about this much to a point's own choices.
  const double degree = static_cast<double>(nearest) + 0.45 * std::sqrt(nearest);
  const std::int64_t block = unknowns * unknowns;
  const auto points = std::max<std::int64_t>(nearest + 1, std::llround(static_cast<double>(entries) / degree) / block);
  const std::vector<std::int32_t> neighbours = nearest_neighbours(points, dimensions, static_cast<int>(nearest), seed);
  return assemble(points * unknowns, points * unknowns, 2 * neighbours.size() * block, [&](std::int64_t i) {
    const std::int64_t link = i / 2 / block;
    const position at{link / nearest * unknowns + i / 2 % unknowns,
                      neighbours[link] * unknowns + i / 2 / unknowns % unknowns};
    return i % 2 == 0 ? at : position{at.column, at.row};
  });
}

sparse_pattern rmat_graph(std::size_t entries, std::uint64_t seed) {
  const auto scale = static_cast<int>(std::max(1L, std::lround(std::log2(entries / 16 + 1))));
  const std::size_t size = std::size_t{1} << scale;
  std::vector<std::int32_t> id(size);
  std::iota(id.begin(), id.end(), 0);
  for (std::size_t i = size - 1; i > 0; --i) std::swap(id[i], id[random_bits(~seed, i) % (i + 1)]);
  return assemble(size, size, 16 * size, [&](std::size_t edge) {
    std::size_t row = 0;
    std::size_t column = 0;
    for (int bit = 0; bit < scale; ++bit) {
      // The quadrants have the shares 0.57, 0.19, 0.19 and 0.05.
      const double draw = random_fraction(seed, edge * scale + bit);
      const int quadrant = int{draw >= 0.57} + int{draw >= 0.76} + int{draw >= 0.95};
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
    return position{id[row], id[column]};
  });
}

sparse_pattern random_columns(std::size_t rows, std::size_t columns, std::size_t draws, std::uint64_t seed) {
  return assemble(rows, columns, rows * draws, [=](std::size_t i) {
    return position{static_cast<std::int64_t>(i / draws), static_cast<std::int64_t>(random_bits(seed, i) % columns)};
  });
}

}  // namespace

std::vector<std::int32_t> sparse_pattern::row_indices() const {
  std::vector<std::int32_t> result(entries());
  for (std::size_t row = 0; row < rows; ++row) {
    std::fill(result.begin() + offsets[row], result.begin() + offsets[row + 1], row);
  }
  return result;
}

sparse_pattern make_pattern(matrix_kind kind, std::size_t entries, std::uint64_t seed) {
  switch (kind) {
    case matrix_kind::stencil5: return stencil5(entries, 0);
    case matrix_kind::stencil27: return stencil27(entries);
    case matrix_kind::bordered: return stencil5(entries, 8);
    case matrix_kind::mesh: return joined_points(entries, 3, 14, 1, seed);
    case matrix_kind::mesh3: return joined_points(entries, 3, 14, 3, seed);
    case matrix_kind::road: return joined_points(entries, 2, 2, 1, seed);
    case matrix_kind::graph: return rmat_graph(entries, seed);
    case matrix_kind::random: return random_columns(entries / 16, entries / 16, 16, seed);
    case matrix_kind::long_rows: break;
  }
  return random_columns(entries / 2000, 32'768, 2064, seed);  // 2,064 draws leave 2,000 distinct
}

template <class T>
std::vector<T> make_values(std::size_t size, std::uint64_t seed, std::size_t distinct) {
  std::vector<T> values(size);
#pragma omp parallel for
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t which = distinct == 0 ? i : random_bits(~seed, i) % distinct;
    values[i] =
        static_cast<T>(std::copysign(0.5 + random_fraction(seed, which), random_bits(seed, which) % 2 == 0 ? 1 : -1));
  }
  return values;
}

template <class T>
reference_product plain_product(const csr_view<T>& matrix, span<const T> x, bool transpose) {
  const std::size_t size = transpose ? matrix.columns : matrix.rows;
  reference_product result{std::vector<double>(size), std::vector<double>(size)};
  std::vector<std::uint32_t> terms(size);
#pragma omp parallel for schedule(dynamic, 256) if (!transpose)
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    for (std::int32_t i = matrix.row_offsets[row]; i < matrix.row_offsets[row + 1]; ++i) {
      const std::size_t column = matrix.column_indices[i];
      const std::size_t place = transpose ? column : row;
      const double term = double{matrix.values[i]} * x[transpose ? row : column];
      result.y[place] += term;
      result.tolerance[place] += std::abs(term);
      ++terms[place];
    }
  }
  // The worst case grows with the number of terms, but errors of either sign mostly cancel.
  for (std::size_t i = 0; i < size; ++i) {
    result.tolerance[i] *= 4 * std::sqrt(terms[i]) * std::numeric_limits<T>::epsilon();
  }
  return result;
}

template std::vector<float> make_values(std::size_t, std::uint64_t, std::size_t);
template std::vector<double> make_values(std::size_t, std::uint64_t, std::size_t);
template reference_product plain_product(const csr_view<float>&, span<const float>, bool);
template reference_product plain_product(const csr_view<double>&, span<const double>, bool);

}  // namespace heddle::datasets
