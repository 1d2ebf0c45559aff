// Threads share out the rows, or the columns if rows are few. The inner loop follows the contiguous direction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle {
namespace detail {

/// Takes its functors by value, so that they stay in registers across the stores of `emit`.
template <class Element, class Transform, class T, class Operator>
struct row_reducer {
  static constexpr std::size_t lanes = 16;
  static constexpr std::size_t block_rows = 1024;

  strided_matrix<const Element> matrix;
  Transform transform;
  reduction<T, Operator> reduce;

  template <class Emit>
  void run(index_range rows, index_range columns, Emit emit) const {
    if (matrix.row_stride == 1 && matrix.rows > 1) {
      down_columns<1>(rows, columns, emit);
    } else if (matrix.column_stride != 1) {
      down_columns<0>(rows, columns, emit);
    } else if (!along_short_rows(rows, columns, emit, std::make_index_sequence<lanes + 1>())) {
      along_rows(rows, columns, emit);
    }
  }

  /// A short row's loop would be mostly overhead, so each width up to `lanes` is unrolled.
  template <class Emit, std::size_t... Width>
  bool along_short_rows(index_range rows, index_range columns, Emit emit, std::index_sequence<Width...>) const {
    const auto with_width = [&]<std::size_t Count>(std::integral_constant<std::size_t, Count>) {
      for (std::size_t row = rows.first; row < rows.last(); ++row)
        emit(row, tree<Count>(&matrix(row, 0), row, columns.first));
      return true;
    };
    return ((columns.size == Width && with_width(std::integral_constant<std::size_t, Width>())) || ...);
  }

  template <std::size_t Count>
  T tree([[maybe_unused]] const Element* elements, [[maybe_unused]] std::size_t row,
         [[maybe_unused]] std::size_t first) const {
    if constexpr (Count <= 1) {
      return Count == 0 ? reduce.identity : T(transform(elements[first], row, first));
    } else {
      return reduce.combine(tree<Count / 2>(elements, row, first),
                            tree<Count - Count / 2>(elements, row, first + Count / 2));
    }
  }

  template <class Emit>
  void along_rows(index_range rows, index_range columns, Emit emit) const {
    for (std::size_t row = rows.first; row < rows.last(); ++row) {
      const Element* const elements = &matrix(row, 0);
      T totals[lanes];
      std::size_t column = columns.first;
      for (std::size_t i = 0; i < lanes; ++i) totals[i] = transform(elements[column + i], row, column + i);
      for (column += lanes; column + lanes <= columns.last(); column += lanes) {
#pragma omp simd
        for (std::size_t i = 0; i < lanes; ++i)
          totals[i] = reduce.combine(totals[i], T(transform(elements[column + i], row, column + i)));
      }
      for (std::size_t half = lanes / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) totals[i] = reduce.combine(totals[i], totals[i + half]);
      }
      T rest = reduce.identity;
      for (; column < columns.last(); ++column)
        rest = reduce.combine(rest, T(transform(elements[column], row, column)));
      emit(row, T(reduce.combine(totals[0], rest)));
    }
  }

  /// `Stride` is that of the rows, or 0 if it is not 1.
  template <std::size_t Stride, class Emit>
  void down_columns(index_range rows, index_range columns, Emit emit) const {
    for (std::size_t first = rows.first; first < rows.last(); first += block_rows) {
      const std::size_t count = std::min(block_rows, rows.last() - first);
      const auto term = [&](std::size_t i, std::size_t column) -> T {
        return transform(matrix[(first + i) * (Stride == 1 ? 1 : matrix.row_stride) + column * matrix.column_stride],
                         first + i, column);
      };
      const auto pair = [&](std::size_t i, std::size_t column) -> T {
        return reduce.combine(term(i, column), term(i, column + 1));
      };
      T totals[block_rows];
      std::fill_n(totals, count, reduce.identity);
      std::size_t column = columns.first;
      for (; column + 8 <= columns.last(); column += 8) {
        for (std::size_t i = 0; i < count; ++i) {
          const T front = reduce.combine(pair(i, column), pair(i, column + 2));
          const T back = reduce.combine(pair(i, column + 4), pair(i, column + 6));
          totals[i] = reduce.combine(totals[i], T(reduce.combine(front, back)));
        }
      }
      for (; column < columns.last(); ++column) {
        for (std::size_t i = 0; i < count; ++i) totals[i] = reduce.combine(totals[i], term(i, column));
      }
      for (std::size_t i = 0; i < count; ++i) emit(first + i, totals[i]);
    }
  }
};

/// Reduces the short rows of the results of splits.
template <class T, class Operator, class Output>
void reduce_splits(const cpu_executor& exec, const buffer<T>& partial, std::size_t splits,
                   reduction<T, Operator> reduce, Output output) {
  const std::size_t rows = partial.size() / splits;
  exec.for_each_range(rows, [&](index_range share) {
    for (std::size_t row = share.first; row < share.last(); ++row) {
      T total = partial.data()[row];
      for (std::size_t split = 1; split < splits; ++split)
        total = reduce.combine(total, partial.data()[split * rows + row]);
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
  exec.context().require_reachable("the matrix", matrix.data, matrix.bytes("").size);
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
  if (splits_columns) reduce_splits(exec, partial, parts, reduce, output);
}

}  // namespace heddle
