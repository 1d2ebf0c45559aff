// Matrices in random layouts, on the host and in a context's memory.
#pragma once

#include <random>
#include <vector>

#include <heddle/dense.hpp>

#include "datasets/dense.hpp"
#include "support/backends.hpp"

namespace heddle::test {

enum class layout : std::uint8_t { by_row, by_column, any };

/// Its allocation ends with its last element, and may start off any alignment.
template <class T>
struct test_matrix {
  test_matrix(const context& ctx, std::mt19937_64& random, std::size_t rows, std::size_t columns,
              layout order = layout::any)
      : skip(order == layout::any ? random() % 2 : 0),
        shape(shape_for(random, rows, columns, order)),
        host(datasets::make_elements<T>(skip + shape.reach(), random())),
        stored(ctx, host) {}

  static matrix_shape shape_for(std::mt19937_64& random, std::size_t rows, std::size_t columns, layout order) {
    if (order != layout::any)
      return order == layout::by_row ? matrix_shape{rows, columns, columns, 1} : matrix_shape{rows, columns, 1, rows};
    const std::size_t step = random() % 8 == 0 ? 2 : 1;
    const std::size_t gap = random() % 2 * 3;
    return random() % 2 == 0 ? matrix_shape{rows, columns, step * columns + gap, step}
                             : matrix_shape{rows, columns, step, step * rows + gap};
  }

  strided_matrix<T> on_host() { return {host.data() + skip, shape}; }
  strided_matrix<T> view() { return {stored.data() + skip, shape}; }

  /// What the allocation should hold once the matrix is alpha times `product` plus beta times itself.
  std::vector<T> updated(const std::vector<T>& product, T alpha, T beta) const {
    using sum = datasets::plain_sum<T>;
    std::vector<T> result = host;
    for (std::size_t i = 0; i < product.size(); ++i) {
      T& element = result[skip + shape.offset_of(i / shape.columns, i % shape.columns)];
      element = static_cast<T>(sum(alpha) * sum(product[i]) + (beta == 0 ? 0 : sum(beta) * sum(element)));
    }
    return result;
  }

  /// Zeros of either sign are equal.
  bool holds(const std::vector<T>& expected) const { return stored.to_vector() == expected; }

  std::size_t skip;
  matrix_shape shape;
  std::vector<T> host;
  buffer<T> stored;
};

/// From 0 up, mostly primes and neighbours of powers of two.
inline std::size_t awkward_size(std::mt19937_64& random, std::size_t most) {
  constexpr std::size_t sizes[] = {0,  1,  2,  3,   5,   8,   12,  13,  16,   17,  31,
                                   33, 64, 67, 100, 127, 129, 257, 521, 1031, 4099};
  const auto count = static_cast<std::size_t>(std::ranges::upper_bound(sizes, most) - sizes);
  return sizes[random() % count];
}

}  // namespace heddle::test
