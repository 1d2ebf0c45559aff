// Matrices of small integers, whose products are exact in any order, and a plain loop to multiply them.
#pragma once

#include <random>
#include <vector>

#include <heddle/spmv.hpp>

#include "datasets/random.hpp"
#include "datasets/sparse.hpp"
#include "support/backends.hpp"

namespace heddle::test {

using datasets::sparse_pattern;

/// From `-most` to `most`.
template <class T>
std::vector<T> small_integers(std::size_t size, std::uint64_t seed, int most = 3) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) {
    values[i] = static_cast<T>(static_cast<int>(datasets::random_bits(seed, i) % (2 * most + 1)) - most);
  }
  return values;
}

/// Rows of the given lengths, with unsorted and repeated columns.
inline sparse_pattern with_row_lengths(const std::vector<std::size_t>& lengths, std::size_t columns) {
  sparse_pattern pattern{lengths.size(), columns};
  for (const std::size_t length : lengths) {
    for (std::size_t i = 0; i < length; ++i) {
      pattern.indices.push_back(static_cast<std::int32_t>(datasets::random_bits(9, pattern.entries()) % columns));
    }
    pattern.offsets.push_back(static_cast<std::int32_t>(pattern.entries()));
  }
  return pattern;
}

/// Stretches of empty, short and long segments, and lengths that end on the edges of tiles.
inline std::vector<std::size_t> awkward_lengths(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::size_t> lengths;
  for (std::size_t stretch = 1 + random() % 8; stretch > 0; --stretch) {
    const std::size_t longest = std::array{0, 1, 3, 40, 700, 20'000}[random() % 6];
    const std::size_t unit = random() % 3 == 0 ? 128 : 1;
    for (std::size_t count = 1 + random() % (40'000 / (longest + 20)); count > 0; --count) {
      lengths.push_back(random() % (longest + 1) / unit * unit);
    }
  }
  return lengths;
}

template <class T, class Offset = std::int32_t>
struct test_matrix {
  test_matrix(const context& ctx, sparse_pattern shape, std::vector<T> numbers)
      : pattern(std::move(shape)),
        values(std::move(numbers)),
        stored{pattern.rows,
               pattern.columns,
               {ctx, std::vector<Offset>(pattern.offsets.begin(), pattern.offsets.end())},
               {ctx, pattern.indices},
               {ctx, values}} {}

  test_matrix(const context& ctx, const sparse_pattern& shape)
      : test_matrix(ctx, shape, small_integers<T>(shape.entries(), 1)) {}

  std::size_t x_size(bool transpose) const { return transpose ? pattern.rows : pattern.columns; }
  std::size_t y_size(bool transpose) const { return x_size(!transpose); }

  std::vector<T> times(const std::vector<T>& x, bool transpose = false) const {
    std::vector<T> y(y_size(transpose));
    for (std::size_t row = 0; row < pattern.rows; ++row) {
      for (std::int32_t i = pattern.offsets[row]; i < pattern.offsets[row + 1]; ++i) {
        const std::size_t column = pattern.indices[i];
        y[transpose ? column : row] += values[i] * x[transpose ? row : column];
      }
    }
    return y;
  }

  sparse_pattern pattern;
  std::vector<T> values;
  csr_matrix<T, Offset> stored;
};

/// `multiply(x, y, factors)` must overwrite a y of NaNs with A x, and must give 2 A x - 3 y.
template <class T, class Offset, class Multiply>
void check_product(const context& ctx, const test_matrix<T, Offset>& matrix, bool transpose,
                   const std::vector<T>& host_x, Multiply multiply) {
  const buffer x(ctx, host_x);
  std::vector<T> expected = matrix.times(host_x, transpose);
  auto y = poisoned<T>(ctx, expected.size());
  multiply(x, y, scaling<T>{});
  CHECK(first_difference(y.to_vector(), expected) == -1);

  const auto before = small_integers<T>(expected.size(), 3);
  y.copy_from(before);
  const buffer beta(ctx, std::vector{T(-3)});
  multiply(x, y, scaling<T>{2, beta.data()});
  std::vector<T> result = y.to_vector();
  for (std::size_t i = 0; i < expected.size(); ++i) {
    // Adding zero drops the sign of a zero, which depends on the order of the sum.
    expected[i] = T(2) * expected[i] - T(3) * before[i] + T(0);
    result[i] += T(0);
  }
  CHECK(first_difference(result, expected) == -1);
}

inline bool serves(const context& ctx, spmv_strategy strategy, entry_order order) {
  if (strategy == spmv_strategy::serial) return ctx.backend() == backend::cpu;
  return order == entry_order::by_row || strategy == spmv_strategy::sort || strategy == spmv_strategy::privatized ||
         strategy == spmv_strategy::atomic || strategy == spmv_strategy::automatic;
}

}  // namespace heddle::test
