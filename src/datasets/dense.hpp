// Random dense operands, and the plain product that results are checked against.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <heddle/strided_matrix.hpp>

#include "datasets/random.hpp"

namespace heddle::datasets {

/// Integers take their whole range. Reals are -1, 0 or 1, so that their sums are exact in any order.
template <class T>
HEDDLE_HOST_DEVICE T dense_element(std::uint64_t seed, std::size_t index) {
  const std::uint64_t bits = random_bits(seed, index);
  return std::is_integral_v<T> ? static_cast<T>(bits) : static_cast<T>(static_cast<int>(bits % 3) - 1);
}

template <class T>
std::vector<T> make_elements(std::size_t size, std::uint64_t seed) {
  std::vector<T> elements(size);
#pragma omp parallel for if (size > 100'000)
  for (std::size_t i = 0; i < size; ++i) elements[i] = dense_element<T>(seed, i);
  return elements;
}

/// Integers are summed modulo 2^64, and reals in double.
template <class T>
using plain_sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;

/// Row-major.
template <class C, class A, class B>
std::vector<C> plain_product(strided_matrix<A> a, strided_matrix<B> b) {
  std::vector<C> product(a.rows * b.columns);
#pragma omp parallel for if (product.size() * a.columns > 1'000'000)
  for (std::size_t i = 0; i < product.size(); ++i) {
    plain_sum<C> sum = 0;
    for (std::size_t k = 0; k < a.columns; ++k)
      sum += plain_sum<C>(a(i / b.columns, k)) * plain_sum<C>(b(k, i % b.columns));
    product[i] = static_cast<C>(sum);
  }
  return product;
}

}  // namespace heddle::datasets
