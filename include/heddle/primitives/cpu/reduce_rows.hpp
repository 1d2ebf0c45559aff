// Threads share out the rows, or the columns if rows are few. The inner loop follows the contiguous direction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/detail/prefetch.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle {
namespace detail {

/// Made as a local, so that the functors stay in registers across the stores of `emit`.
template <class Element, class Transform, class T, class Operator>
struct row_reducer {
  static constexpr std::size_t narrow_lanes = sizeof(T) <= 4 ? 4 : 2;
  static constexpr std::size_t wide_lanes = 2 * narrow_lanes;
  static constexpr std::size_t rows_abreast = 16 / narrow_lanes;
  // A vector has to repay its folding.
  static constexpr std::size_t least_narrow_columns = 5;
  static constexpr std::size_t least_wide_columns = 6 * wide_lanes;
  static constexpr std::size_t most_block_rows = ceil_div(std::size_t{32} << 10, sizeof(T));
  static constexpr std::size_t prefetch_bytes = 4096;
  static constexpr std::size_t least_prefetch_bytes = 512;   // shorter rows wait on arithmetic, not on memory
  static constexpr std::size_t most_cached_bytes = 8 << 20;  // a matrix that stays in cache only pays for prefetches

  strided_matrix<const Element> matrix;
  Transform transform;
  reduction<T, Operator> reduce;

  template <class Emit>
  void run(index_range rows, index_range columns, Emit emit) const {
    if (matrix.row_stride == 1 && matrix.rows > 1) {
      down_columns(rows, columns, std::integral_constant<std::size_t, 1>(), emit);
    } else if (matrix.column_stride != 1 || columns.size < least_narrow_columns) {
      down_columns(rows, columns, matrix.row_stride, emit);
    } else if (columns.size < least_wide_columns) {
      along_rows<narrow_lanes>(rows, columns, emit);
    } else {
      along_rows<wide_lanes>(rows, columns, emit);
    }
  }

  template <std::size_t Lanes, class Emit>
  void along_rows(index_range rows, index_range columns, const Emit& emit) const {
    const std::size_t step_bytes = rows_abreast * matrix.row_stride * sizeof(Element);
    // Short rows are read across one another, which the hardware's prefetcher does not follow.
    const bool prefetches = step_bytes >= least_prefetch_bytes && step_bytes <= prefetch_bytes &&
                            matrix.rows / rows_abreast * step_bytes > most_cached_bytes;
    std::size_t row = rows.first;
    for (; prefetches && row + rows_abreast <= rows.last(); row += rows_abreast) {
      prefetch(matrix.data + row * matrix.row_stride, prefetch_bytes, step_bytes);
      start_rows<rows_abreast, Lanes>(row, columns, emit);
    }
    // A loop of its own, as even an unused prefetch takes registers from it.
    for (; row + rows_abreast <= rows.last(); row += rows_abreast) start_rows<rows_abreast, Lanes>(row, columns, emit);
    for (; row < rows.last(); ++row) start_rows<1, Lanes>(row, columns, emit);
  }

  T term(std::size_t row, std::size_t column) const {
    return transform(matrix[row * matrix.row_stride + column], row, column);
  }

  /// Each of `Rows` rows fills a vector, and they share what the transform looks up for its columns.
  template <std::size_t Rows, std::size_t Lanes, class Emit>
  void start_rows(std::size_t first, index_range columns, const Emit& emit) const {
    T vectors[Rows * Lanes];
    for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
      for (std::size_t j = 0; j < Lanes; ++j) vectors[i * Lanes + j] = term(first + i, columns.first + j);
    }
    finish_rows<Rows, Lanes>(vectors, first, columns.first + Lanes, columns.last(), emit);
  }

  /// Takes whole vectors of columns while there are any, and then goes on with narrower ones.
  template <std::size_t Rows, std::size_t Lanes, class Emit>
  void finish_rows(T (&vectors)[Rows * Lanes], std::size_t first, std::size_t column, std::size_t last,
                   const Emit& emit) const {
    for (; column + Lanes <= last; column += Lanes) {
      for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
        for (std::size_t j = 0; j < Lanes; ++j)
          vectors[i * Lanes + j] = reduce.combine(vectors[i * Lanes + j], term(first + i, column + j));
      }
    }
    if constexpr (Lanes == 1) {
      for (std::size_t i = 0; i < Rows; ++i) emit(first + i, vectors[i]);
    } else if constexpr (Lanes == narrow_lanes) {
      T totals[Rows];
      fold<Rows, Lanes>(vectors, totals);
      finish_rows<Rows, 1>(totals, first, column, last, emit);
    } else {
      constexpr std::size_t half = Lanes / 2;
      T halves[Rows * half];
      for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
        for (std::size_t j = 0; j < half; ++j)
          halves[i * half + j] = reduce.combine(vectors[i * Lanes + j], vectors[i * Lanes + half + j]);
      }
      finish_rows<Rows, half>(halves, first, column, last, emit);
    }
  }

  /// Combines neighbours, for all the rows at once. Shuffles of wider vectors cost more than they save.
  template <std::size_t Rows, std::size_t Lanes>
  void fold(const T (&vectors)[Rows * Lanes], T (&totals)[Rows]) const {
    if constexpr (Lanes == 1) {
      std::copy_n(vectors, Rows, totals);
    } else {
      T pairs[Rows * Lanes / 2];
#pragma omp simd simdlen(narrow_lanes)
      for (std::size_t i = 0; i < Rows * Lanes / 2; ++i) pairs[i] = reduce.combine(vectors[2 * i], vectors[2 * i + 1]);
      fold<Rows, Lanes / 2>(pairs, totals);
    }
  }

  template <std::size_t Count, class Term>
  T tree(const Term& term_at, std::size_t first) const {
    if constexpr (Count == 1) {
      return term_at(first);
    } else {
      return reduce.combine(tree<Count / 2>(term_at, first), tree<Count / 2>(term_at, first + Count / 2));
    }
  }

  template <class Stride, class Emit>
  void down_columns(index_range rows, index_range columns, Stride row_stride, const Emit& emit) const {
    // The hardware's prefetcher follows a few columns from block to block, and the totals may then stay in L1. Among
    // many columns it needs long runs.
    const std::size_t block_rows = columns.size <= 16 ? ceil_div(most_block_rows, 16) : most_block_rows;
    T totals[most_block_rows];
    for (std::size_t first = rows.first; first < rows.last(); first += block_rows) {
      const std::size_t count = std::min(block_rows, rows.last() - first);
      std::fill_n(totals, count, reduce.identity);
      std::size_t column = columns.first;
      const auto take = [&]<std::size_t Count>(std::integral_constant<std::size_t, Count>) {
        for (; column + Count <= columns.last(); column += Count) {
          for (std::size_t i = 0; i < count; ++i) {
            const auto term_at = [&](std::size_t j) -> T {
              return transform(matrix[(first + i) * row_stride + j * matrix.column_stride], first + i, j);
            };
            totals[i] = reduce.combine(totals[i], tree<Count>(term_at, column));
          }
        }
      };
      take(std::integral_constant<std::size_t, 8>());
      take(std::integral_constant<std::size_t, 2>());
      take(std::integral_constant<std::size_t, 1>());
      for (std::size_t i = 0; i < count; ++i) emit(first + i, totals[i]);
    }
  }
};

/// Reduces the results of splits, which are the columns of `partial`.
template <class T, class Operator, class Output>
void reduce_splits(const cpu_executor& exec, strided_matrix<const T> partial, reduction<T, Operator> reduce,
                   Output output) {
  exec.for_each_range(partial.rows, [&](index_range share) {
    for (std::size_t row = share.first; row < share.last(); ++row) {
      T total = partial(row, 0);
      for (std::size_t split = 1; split < partial.columns; ++split) total = reduce.combine(total, partial(row, split));
      output(row, total);
    }
  });
}

/// Sends a result to a split's own place, if there is one.
template <class T, class Output>
struct emit_row {
  T* partial;
  Output output;

  void operator()(std::size_t row, const T& total) const {
    if (partial != nullptr) {
      partial[row] = total;
    } else {
      output(row, total);
    }
  }
};

}  // namespace detail

template <class Element, class Transform, class T, class Operator, class Output>
void reduce_rows(const cpu_executor& exec, strided_matrix<Element> matrix, Transform transform,
                 reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  check_memory(exec.context(), {matrix.bytes("the matrix")}, {bytes_written(output, matrix.rows)});
  if (matrix.rows == 0) return;
  constexpr std::size_t elements_per_item = 4;  // they go through vectors
  const std::size_t parts = exec.threads_for(matrix.rows * (matrix.columns + 1) / elements_per_item);
  const std::size_t rows_each = matrix.runs_by_row() ? 8 : 512;
  const bool splits_columns = parts > 1 && matrix.rows < parts * rows_each && matrix.columns >= 64 * parts;
  buffer<T> partial(exec.context(), splits_columns ? parts * matrix.rows : 0);

  exec.run_tasks(parts, [&](std::size_t part) {
    const row_reducer<std::remove_const_t<Element>, Transform, T, Operator> reducer{matrix, transform, reduce};
    reducer.run(splits_columns ? index_range{0, matrix.rows} : even_share(matrix.rows, part, parts),
                splits_columns ? even_share(matrix.columns, part, parts) : index_range{0, matrix.columns},
                emit_row<T, Output>{splits_columns ? partial.data() + part * matrix.rows : nullptr, output});
  });
  if (splits_columns) reduce_splits<T>(exec, column_major(partial, matrix.rows, parts), reduce, output);
}

}  // namespace heddle
