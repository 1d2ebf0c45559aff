// A block loads the next pair of tiles while it multiplies the last. Small products take small, deep tiles, so that
// every multiprocessor has work and waits for memory only once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/atomic>

#include <heddle/primitives/cuda/narrow_product.cuh>
#include <heddle/primitives/cuda/tile_cores.cuh>
#include <heddle/primitives/product_common.hpp>

namespace heddle {
namespace detail {

template <class T>
struct product_cores {
  static constexpr int words = sizeof(T) > 4 ? 2 : 1;
  using large = scalar_core<T, 128 / words, 64, 16, 8 / words>;
  using small = scalar_core<T, 32, 32, 128 / words, 4>;
  using tiny = scalar_core<T, 16, 16, 256 / words, 4>;
};

template <>
struct product_cores<std::uint32_t> {
  using large = byte_core<64, 64, 64, 32, 16>;
  using small = byte_core<32, 32, 128, 16, 8>;
  using tiny = scalar_core<std::uint32_t, 16, 16, 256, 4>;
};

template <class T>
struct product_grid {
  divider<std::uint32_t> by_column_tiles;
  std::size_t share_depth;  ///< The grid's y shares out the inner dimension.
  T* partial;
  bool is_atomic;
};

template <class Core, class A, class B, class Output>
__global__ void __launch_bounds__(product_threads, 2)
    tile_product_kernel(A a, B b, Output output, product_grid<typename Core::value_type> grid) {
  using value = typename Core::value_type;
  using tiles = typename Core::tiles;
  __shared__ tiles shared;
  const auto [row_tile, column_tile] = grid.by_column_tiles(blockIdx.x);
  const std::size_t first_row = std::size_t{row_tile} * tiles::rows;
  const std::size_t first_column = std::size_t{column_tile} * tiles::columns;
  const auto rows = static_cast<int>(min(a.rows - first_row, std::size_t{tiles::rows}));
  const auto columns = static_cast<int>(min(b.columns - first_column, std::size_t{tiles::columns}));
  const std::size_t end = min((blockIdx.y + 1) * grid.share_depth, a.columns);

  tile_loader<value, tiles::rows, tiles::depth, tiles::a_pitch> next_a;
  tile_loader<value, tiles::depth, tiles::columns, tiles::b_pitch> next_b;
  Core core;
  int depth = 0;  // of the tiles in shared memory
  for (std::size_t k = blockIdx.y * grid.share_depth;; k += tiles::depth) {
    if (k < end) {
      next_a.load(a, first_row, k, rows, end - k);
      next_b.load(b, k, first_column, end - k, columns);
    }
    core.multiply(shared, depth, rows, columns);
    __syncthreads();
    if (k >= end) break;
    next_a.store(a.runs_by_row(), shared.a);
    next_b.store(b.runs_by_row(), shared.b);
    depth = static_cast<int>(min(end - k, std::size_t{tiles::depth}));
    __syncthreads();
  }

  if (grid.partial == nullptr) {
    core.finish(shared, rows, columns, [&](int i, int j, value sum) { output(first_row + i, first_column + j, sum); });
    return;
  }
  value* const corner =
      grid.partial + ((grid.is_atomic ? 0 : blockIdx.y) * a.rows + first_row) * b.columns + first_column;
  core.finish(shared, rows, columns, [&](int i, int j, value sum) {
    if (grid.is_atomic) {
      cuda::atomic_ref<value, cuda::thread_scope_device>(corner[i * b.columns + j])
          .fetch_add(sum, cuda::memory_order_relaxed);
    } else {
      corner[i * b.columns + j] = sum;
    }
  });
}

template <class Core>
std::size_t tiles_for(std::size_t rows, std::size_t columns) {
  return ceil_div(rows, Core::tiles::rows) * ceil_div(columns, Core::tiles::columns);
}

template <class Core, class A, class B, class Output>
void launch_product(const cuda_executor& exec, const A& a, const B& b, Output output, inner_split split) {
  using value = typename Core::value_type;
  constexpr std::size_t depth = Core::tiles::depth;
  const std::size_t tiles = tiles_for<Core>(a.rows, b.columns);
  if (tiles > INT32_MAX) throw unsupported_error("a product of ", a.rows, " x ", b.columns, " exceeds a grid");
  const std::size_t most_shares =
      split == inner_split::none ? 1 : std::max<std::size_t>(2 * exec.multiprocessors() / tiles, 1);
  const std::size_t share_depth = std::max(round_up(ceil_div(a.columns, most_shares), depth), depth);
  const std::size_t shares = std::max<std::size_t>(ceil_div(a.columns, share_depth), 1);

  split_sums<value> partial(exec.context(), split, shares, a.rows, b.columns);
  const divider by_column_tiles(static_cast<std::uint32_t>(ceil_div(b.columns, Core::tiles::columns)));
  exec.launch(tile_product_kernel<Core, A, B, Output>, {dim3(tiles, shares), product_threads}, a, b, output,
              product_grid<value>{by_column_tiles, share_depth, partial.data(), partial.is_atomic()});
  partial.finish(exec, output);
}

}  // namespace detail

template <class T, class A, class B, class Output>
void tile_product(const cuda_executor& exec, const A& a, const B& b, Output output,
                  inner_split split = inner_split::none) {
  using namespace detail;
  using cores = product_cores<T>;
  if (!check_product(exec.context(), a, b)) return;
  const std::size_t shorter_side = std::min(a.rows, b.columns);
  if (a.columns <= narrow_side && b.columns <= 4 * narrow_side && a.rows >= product_threads) {
    narrow_product<T>(exec, a, b, output);
  } else if (shorter_side <= cores::tiny::tiles::rows && a.columns > cores::small::tiles::depth) {
    launch_product<typename cores::tiny>(exec, a, b, output, split);
  } else if (tiles_for<typename cores::large>(a.rows, b.columns) < exec.multiprocessors() ||
             (shorter_side <= cores::small::tiles::rows && a.columns > narrow_side)) {
    launch_product<typename cores::small>(exec, a, b, output, split);
  } else {
    launch_product<typename cores::large>(exec, a, b, output, split);
  }
}

}  // namespace heddle
