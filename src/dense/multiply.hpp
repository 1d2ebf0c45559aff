#pragma once

#include <heddle/dense.hpp>
#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/tile_product.hpp>

#include "dense/operands.hpp"

namespace heddle::detail {

template <class T, class Matrix, class Output>
struct sum_element {
  Matrix a;
  Matrix b;
  by_flat_index<Output> output;

  HEDDLE_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [row, column] = output.columns(index);
    T sum = 0;
    for (std::size_t k = 0; k < a.columns; ++k)
      sum += element_at<T>(a, a.offset_of(row, k)) * element_at<T>(b, b.offset_of(k, column));
    output(index, sum);
  }
};

/// The strategies that need no BLAS.
template <class T, class Matrix, class Output>
void multiply(const context& ctx, matmul_strategy strategy, const Matrix& a, const Matrix& b, const Output& output) {
  with_executor(ctx, [&](const auto& exec) {
    if (strategy == matmul_strategy::element_per_thread) {
      for_each_index(exec, a.rows * b.columns,
                     sum_element<T, Matrix, Output>{a, b, {divider<std::uint64_t>(b.columns), output}});
    } else {
      tile_product<T>(exec, a, b, output,
                      strategy == matmul_strategy::tiled     ? inner_split::none
                      : strategy == matmul_strategy::split_k ? inner_split::by_reduction
                                                             : inner_split::by_atomics);
    }
  });
}

}  // namespace heddle::detail
