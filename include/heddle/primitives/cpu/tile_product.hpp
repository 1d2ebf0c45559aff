// A thread packs a tile of each operand, so that any layout and type becomes one kernel over vectors.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/product_common.hpp>

namespace heddle {
namespace detail {

template <class T>
struct host_tiles {
  static constexpr std::size_t rows = 64;
  static constexpr std::size_t columns = 128;
  static constexpr std::size_t depth = 256;

  // Eight vectors of 32 bytes hold a patch's sums.
  static constexpr std::size_t patch_rows = 4;
  static constexpr std::size_t patch_columns = 64 / sizeof(T);

  T a[rows][depth];
  T b[depth][columns + patch_columns];  // an odd number of cache lines, so that a patch's rows spread over L1
  T sums[rows][columns];

  /// Fills with zeros up to `padded_rows` x `padded_columns`.
  template <class Matrix, std::size_t Pitch>
  static void pack(const Matrix& from, index_range rows_of, index_range columns_of, std::size_t padded_rows,
                   std::size_t padded_columns, T (*to)[Pitch]) {
    const matrix_shape shape = from;  // a local, which no store can change
    with_elements(from, [&](const auto* elements) {
      for (std::size_t i = 0; i < padded_rows; ++i) {
        const std::size_t first = shape.offset_of(rows_of.first + i, columns_of.first);
        const std::size_t count = i < rows_of.size ? columns_of.size : 0;
        for (std::size_t j = 0; j < count; ++j) to[i][j] = static_cast<T>(elements[first + j * shape.column_stride]);
        std::fill(to[i] + count, to[i] + padded_columns, T{});
      }
    });
  }

  void multiply_patch(std::size_t row, std::size_t column, std::size_t count) {
    T patch[patch_rows][patch_columns];
    for (std::size_t i = 0; i < patch_rows; ++i) {
#pragma omp simd
      for (std::size_t j = 0; j < patch_columns; ++j) patch[i][j] = sums[row + i][column + j];
    }
    for (std::size_t k = 0; k < count; ++k) {
      for (std::size_t i = 0; i < patch_rows; ++i) {
#pragma omp simd
        for (std::size_t j = 0; j < patch_columns; ++j) patch[i][j] += a[row + i][k] * b[k][column + j];
      }
    }
    for (std::size_t i = 0; i < patch_rows; ++i) {
#pragma omp simd
      for (std::size_t j = 0; j < patch_columns; ++j) sums[row + i][column + j] = patch[i][j];
    }
  }

  /// B is one column, so A's rows are each used once, and read where they lie.
  template <class A>
  void multiply_by_column(const A& left, index_range rows_of, index_range piece) {
    T* const factors = a[0];
    for (std::size_t k = 0; k < piece.size; ++k) factors[k] = b[k][0];
    with_elements(left, [&](const auto* elements) {
      for (std::size_t i = 0; i < rows_of.size; ++i) {
        const auto* const row = elements + left.offset_of(rows_of.first + i, piece.first);
        T sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::size_t k = 0; k < piece.size; ++k) sum += static_cast<T>(row[k]) * factors[k];
        sums[i][0] += sum;
      }
    });
  }

  /// `has_b` says that the last call had the same part of B, in one piece.
  template <class A, class B>
  void multiply(const A& left, const B& right, index_range rows_of, index_range columns_of, index_range inner,
                bool has_b) {
    const std::size_t padded_rows = round_up(rows_of.size, patch_rows);
    const std::size_t padded_columns = round_up(columns_of.size, patch_columns);
    for (std::size_t i = 0; i < padded_rows; ++i) std::fill_n(sums[i], padded_columns, T{});
    for (std::size_t first = inner.first; first < inner.last(); first += depth) {
      const index_range piece{first, std::min(depth, inner.last() - first)};
      if (!has_b) pack(right, piece, columns_of, piece.size, padded_columns, b);
      if (columns_of.size == 1 && left.column_stride == 1) {
        multiply_by_column(left, rows_of, piece);
        continue;
      }
      pack(left, rows_of, piece, padded_rows, piece.size, a);
      for (std::size_t column = 0; column < padded_columns; column += patch_columns) {
        for (std::size_t row = 0; row < padded_rows; row += patch_rows) multiply_patch(row, column, piece.size);
      }
    }
  }
};

}  // namespace detail

template <class T, class A, class B, class Output>
void tile_product(const cpu_executor& exec, const A& a, const B& b, Output output,
                  inner_split split = inner_split::none) {
  using namespace detail;
  using tiles = host_tiles<T>;
  if (!check_product(exec.context(), a, b)) return;
  constexpr std::size_t products_per_item = 16;
  const std::size_t threads = exec.threads_for(a.rows * b.columns * (a.columns / products_per_item + 1));
  const std::size_t column_tiles = ceil_div(b.columns, tiles::columns);
  // Shorter tiles where the threads would otherwise have too few, while they still repay packing B.
  const std::size_t tile_rows =
      std::clamp(round_up(ceil_div(a.rows * column_tiles, threads), tiles::patch_rows), tiles::rows / 4, tiles::rows);
  const std::size_t row_tiles = ceil_div(a.rows, tile_rows);
  const std::size_t all_tiles = row_tiles * column_tiles;
  const std::size_t shares = split == inner_split::none ? 1
                                                        : std::clamp<std::size_t>(a.columns / tiles::depth, 1,
                                                                                  ceil_div(exec.threads(), all_tiles));
  split_sums<T> partial(exec.context(), split, shares, a.rows, b.columns);
  const std::size_t workers = std::min(threads, all_tiles * shares);
  buffer<tiles> scratch(exec.context(), workers);

  exec.run_tasks(workers, [&](std::size_t worker) {
    tiles& own = scratch.data()[worker];
    const Output local = output;  // which the compiler can keep in registers
    const index_range tasks = even_share(all_tiles * shares, worker, workers);
    for (std::size_t task = tasks.first; task < tasks.last(); ++task) {
      const auto tile_of = [](std::size_t index, std::size_t side, std::size_t size) {
        return index_range{index * side, std::min(side, size - index * side)};
      };
      const index_range rows = tile_of(task % row_tiles, tile_rows, a.rows);
      const index_range columns = tile_of(task % all_tiles / row_tiles, tiles::columns, b.columns);
      const index_range inner = even_share(a.columns, task / all_tiles, shares);
      own.multiply(a, b, rows, columns, inner, task > tasks.first && rows.first > 0 && inner.size <= tiles::depth);

      for (std::size_t i = 0; i < rows.size; ++i) {
        if (shares == 1) {
          for (std::size_t j = 0; j < columns.size; ++j) local(rows.first + i, columns.first + j, own.sums[i][j]);
          continue;
        }
        T* const to = partial.data() +
                      ((partial.is_atomic() ? 0 : task / all_tiles) * a.rows + rows.first + i) * b.columns +
                      columns.first;
        if (!partial.is_atomic()) std::copy_n(own.sums[i], columns.size, to);
        for (std::size_t j = 0; partial.is_atomic() && j < columns.size; ++j)
          std::atomic_ref(to[j]).fetch_add(own.sums[i][j], std::memory_order_relaxed);
      }
    }
  });
  partial.finish(exec, output);
}

}  // namespace heddle
