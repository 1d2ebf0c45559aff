// The product of a tall A and a small B. It is bound by memory, so it reads A and writes C in whole lines: each thread
// keeps one column of B in registers, and goes down a tile of A's rows.
#pragma once

#include <cstddef>

#include <heddle/detail/divider.hpp>
#include <heddle/primitives/cuda/tile_cores.cuh>

namespace heddle::detail {

inline constexpr int narrow_items = 16;  ///< Elements of A that a thread loads.
inline constexpr std::size_t narrow_side = 16;

/// `Depth` is A's columns, rounded up to a multiple of four.
template <int Depth, class T, class A, class B, class Output>
__global__ void __launch_bounds__(product_threads)
    narrow_product_kernel(A a, B b, Output output, divider<std::uint32_t> by_columns) {
  constexpr int load_rows = product_threads / Depth;
  constexpr int tile_rows = load_rows * narrow_items;
  alignas(16) __shared__ T tile[tile_rows][Depth];
  const std::size_t first_row = std::size_t{blockIdx.x} * tile_rows;
  const auto rows = static_cast<unsigned>(min(a.rows - first_row, std::size_t{tile_rows}));

  T loaded[narrow_items];
  const unsigned load_row = threadIdx.x / Depth;
  const unsigned load_column = threadIdx.x % Depth;
  const unsigned loads_end = load_row < load_rows && load_column < a.columns ? rows : 0;
  const std::size_t first = a.offset_of(first_row + load_row, load_column);
  with_elements(a, [&](const auto* elements) {
#pragma unroll
    for (int i = 0; i < narrow_items; ++i) {
      loaded[i] =
          load_row + i * load_rows < loads_end ? static_cast<T>(elements[first + i * (load_rows * a.row_stride)]) : T{};
    }
  });
  const unsigned own_row = by_columns(threadIdx.x).quotient;
  const unsigned column = by_columns(threadIdx.x).remainder;
  T factors[Depth];
  with_elements(b, [&](const auto* elements) {
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k)
      factors[k] = k < b.rows ? static_cast<T>(elements[b.offset_of(k, column)]) : T{};
  });
  if (load_row < load_rows) {
#pragma unroll
    for (int i = 0; i < narrow_items; ++i) tile[load_row + i * load_rows][load_column] = loaded[i];
  }
  __syncthreads();

  const unsigned step = by_columns(product_threads).quotient;
  if (own_row >= step) return;
#pragma unroll 4
  for (unsigned row = own_row; row < rows; row += step) {
    T sum = 0;
#pragma unroll
    for (int k = 0; k < Depth; k += 4) {
      const four<T> terms = four<T>::at(tile[row][k]);
#pragma unroll
      for (int d = 0; d < 4; ++d) sum += terms.items[d] * factors[k + d];
    }
    output(first_row + row, std::size_t{column}, sum);
  }
}

template <class T, class A, class B, class Output>
void narrow_product(const cuda_executor& exec, const A& a, const B& b, Output output) {
  const std::size_t depth = a.columns <= 8 ? 8 : round_up(a.columns, 4);
  const auto kernel = depth == 8    ? narrow_product_kernel<8, T, A, B, Output>
                      : depth == 12 ? narrow_product_kernel<12, T, A, B, Output>
                                    : narrow_product_kernel<16, T, A, B, Output>;
  const auto blocks = static_cast<unsigned>(ceil_div(a.rows, product_threads / depth * narrow_items));
  exec.launch(kernel, {blocks, product_threads}, a, b, output, divider(static_cast<std::uint32_t>(b.columns)));
}

}  // namespace heddle::detail
