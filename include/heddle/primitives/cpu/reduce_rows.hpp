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
  static constexpr std::size_t lanes = 8;
  static constexpr std::size_t block_rows = 1024;
  static constexpr std::size_t prefetch_bytes = 4096;
  static constexpr std::size_t least_prefetch_bytes = 512;  // shorter rows wait on arithmetic, not on memory

  strided_matrix<const Element> matrix;
  Transform transform;
  reduction<T, Operator> reduce;

  template <class Emit>
  void run(index_range rows, index_range columns, Emit emit) const {
    if (matrix.row_stride == 1 && matrix.rows > 1) {
      down_columns(rows, columns, std::integral_constant<std::size_t, 1>(), emit);
    } else if (matrix.column_stride != 1) {
      down_columns(rows, columns, matrix.row_stride, emit);
    } else {
      std::size_t row = rows.first;
      for (; row + lanes <= rows.last(); row += lanes) {
        prefetch_after(row);
        along_rows<lanes>(row, columns, emit);
      }
      for (; row < rows.last(); ++row) along_rows<1>(row, columns, emit);
    }
  }

  /// Short rows are read across one another, which the hardware's prefetcher does not follow.
  void prefetch_after(std::size_t row) const {
    const std::size_t bytes = lanes * matrix.row_stride * sizeof(Element);
    if (bytes >= least_prefetch_bytes && bytes <= prefetch_bytes)
      prefetch(matrix.data + row * matrix.row_stride, prefetch_bytes, bytes);
  }

  /// Each of `Rows` rows fills a vector, and they share what the transform looks up for its columns.
  template <std::size_t Rows, class Emit>
  void along_rows(std::size_t first, index_range columns, const Emit& emit) const {
    const auto term = [&](std::size_t i, std::size_t column) -> T {
      return transform(matrix[(first + i) * matrix.row_stride + column], first + i, column);
    };
    T totals[Rows];
    std::fill_n(totals, Rows, reduce.identity);
    std::size_t column = columns.first;
    if (columns.size >= lanes) {
      T vectors[Rows * lanes];
      for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
        for (std::size_t j = 0; j < lanes; ++j) vectors[i * lanes + j] = term(i, column + j);
      }
      for (column += lanes; column + lanes <= columns.last(); column += lanes) {
        for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
          for (std::size_t j = 0; j < lanes; ++j)
            vectors[i * lanes + j] = reduce.combine(vectors[i * lanes + j], term(i, column + j));
        }
      }
      T halves[Rows * lanes / 2];
      T quarters[Rows * lanes / 4];
      for (std::size_t i = 0; i < Rows; ++i) {
#pragma omp simd
        for (std::size_t j = 0; j < lanes / 2; ++j)
          halves[i * lanes / 2 + j] = reduce.combine(vectors[i * lanes + j], vectors[i * lanes + lanes / 2 + j]);
      }
      fold(halves, quarters);
      fold(quarters, totals);
    }
    for (; column < columns.last(); ++column) {
      for (std::size_t i = 0; i < Rows; ++i) totals[i] = reduce.combine(totals[i], term(i, column));
    }
    for (std::size_t i = 0; i < Rows; ++i) emit(first + i, totals[i]);
  }

  /// Combines neighbours, for all the rows at once. Shuffles of wider vectors cost more than they save.
  template <std::size_t Size>
  void fold(const T (&from)[2 * Size], T (&to)[Size]) const {
#pragma omp simd simdlen(4)
    for (std::size_t i = 0; i < Size; ++i) to[i] = reduce.combine(from[2 * i], from[2 * i + 1]);
  }

  template <std::size_t Count, class Term>
  T tree(const Term& term, std::size_t first) const {
    if constexpr (Count == 1) {
      return term(first);
    } else {
      return reduce.combine(tree<Count / 2>(term, first), tree<Count / 2>(term, first + Count / 2));
    }
  }

  template <class Stride, class Emit>
  void down_columns(index_range rows, index_range columns, Stride row_stride, const Emit& emit) const {
    for (std::size_t first = rows.first; first < rows.last(); first += block_rows) {
      const std::size_t count = std::min(block_rows, rows.last() - first);
      T totals[block_rows];
      std::fill_n(totals, count, reduce.identity);
      std::size_t column = columns.first;
      const auto take = [&]<std::size_t Count>(std::integral_constant<std::size_t, Count>) {
        for (; column + Count <= columns.last(); column += Count) {
          for (std::size_t i = 0; i < count; ++i) {
            const auto term = [&](std::size_t j) -> T {
              return transform(matrix[(first + i) * row_stride + j * matrix.column_stride], first + i, j);
            };
            totals[i] = reduce.combine(totals[i], tree<Count>(term, column));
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
