// A block's threads form a patch of rows by columns, laid along the matrix's contiguous direction so that loads
// coalesce. Each thread keeps its place in the patch, and takes several rows and columns a step. On a narrow matrix
// that makes it keep one column, so whatever the transform looks up for that column stays in a register.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/reduction.hpp>
#include <heddle/primitives/row_plan.hpp>

namespace heddle {
namespace detail {

struct same_element {
  template <class T>
  __device__ T operator()(const T& element, std::size_t, std::size_t) const {
    return element;
  }
};

/// A thread takes `Rows` x `Columns` elements a step. If the columns are split, results go to a column of `partial`.
template <int Rows, int Columns, class Element, class Transform, class T, class Operator, class Output>
__global__ void __launch_bounds__(row_threads, resident_row_blocks(sizeof(T)))
    reduce_rows_kernel(strided_matrix<const Element> matrix, row_patch patch, Transform transform,
                       reduction<T, Operator> reduce, Output output, strided_matrix<T> partial) {
  const auto [outer, inner] = patch.by_inner(threadIdx.x);
  const unsigned own_row = patch.runs_by_row ? outer : inner;
  const unsigned own_column = patch.runs_by_row ? inner : outer;
  const bool is_in_patch = threadIdx.x < patch.rows * patch.columns;
  const auto [split, tile] = patch.by_tiles(blockIdx.x);
  const std::size_t first_row = std::size_t{tile} * (patch.rows * Rows);
  const auto rows = static_cast<unsigned>(min(matrix.rows - first_row, std::size_t{patch.rows} * Rows));
  const std::size_t end = min((split + 1) * patch.split_columns, matrix.columns);

  // Places past the edges are clamped, not skipped: without branches, all of a step's loads are in flight together.
  // Addresses advance by additions, which take a third of the instructions that products of 64 bits do.
  const unsigned top_row = min(own_row, rows - 1);
  const std::size_t row_step = patch.rows * matrix.row_stride * sizeof(Element);
  const std::size_t column_step = patch.columns * matrix.column_stride * sizeof(Element);
  T totals[Rows];
#pragma unroll
  for (T& total : totals) total = reduce.identity;
  const auto step = [&](std::size_t first, auto is_last) {
    const unsigned reach = is_last ? static_cast<unsigned>(end - 1 - first) : UINT32_MAX;
    Element loaded[Rows][Columns];
    const auto* top = reinterpret_cast<const std::byte*>(&matrix(first_row + top_row, first));
#pragma unroll
    for (int j = 0; j < Columns; ++j) {
      if (j > 0 && j * patch.columns <= reach) top += column_step;
      const std::byte* place = top;
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (i > 0 && top_row + i * patch.rows < rows) place += row_step;
        loaded[i][j] = *reinterpret_cast<const Element*>(place);
      }
    }
    std::size_t column = first;
#pragma unroll
    for (int j = 0; j < Columns; ++j) {
      if (j > 0 && j * patch.columns <= reach) column += patch.columns;
      std::size_t row = first_row + top_row;
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (i > 0 && top_row + i * patch.rows < rows) row += patch.rows;
        const T term = transform(loaded[i][j], row, column);
        totals[i] =
            Columns == 1 ? term : T(reduce.combine(totals[i], j * patch.columns <= reach ? term : reduce.identity));
      }
    }
  };
  // A step of one column is for a patch that is as wide as the matrix, so there is just one.
  std::size_t next = is_in_patch ? split * patch.split_columns + own_column : end;
#pragma unroll 1
  for (; Columns > 1 && next + (Columns - 1) * patch.columns < end; next += Columns * patch.columns)
    step(next, cuda::std::false_type());
  if (next < end) step(next, cuda::std::true_type());

  const auto emit = [&](unsigned row, const T& total) {
    if (partial.data != nullptr) {
      partial(first_row + row, split) = total;
    } else {
      output(first_row + row, total);
    }
  };
  if (patch.columns == 1) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      if (is_in_patch && own_row + i * patch.rows < rows) emit(own_row + i * patch.rows, totals[i]);
    }
    return;
  }

  // A few lanes gather each row. An odd pitch keeps them out of each other's banks.
  T* const shared = dynamic_shared<T>();
  const unsigned pitch = patch.columns | 1;
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    if (is_in_patch) shared[(own_row + i * patch.rows) * pitch + own_column] = totals[i];
  }
  __syncthreads();
  const unsigned lanes = 1U << patch.lane_bits;
  const unsigned member = threadIdx.x & (lanes - 1);
  const unsigned per_lane = (patch.columns + lanes - 1) >> patch.lane_bits;
  const unsigned last = min((member + 1) * per_lane, patch.columns);
#pragma unroll 1
  for (unsigned place = threadIdx.x; place < round_up(rows * lanes, warp_size); place += row_threads) {
    const unsigned row = place >> patch.lane_bits;
    const T* const terms = shared + min(row, rows - 1) * pitch;
    T total = reduce.identity;
#pragma unroll 4
    for (unsigned j = member * per_lane; j < last; ++j) total = reduce.combine(total, terms[j]);
    if (lanes > 1) total = combine_lanes_below(total, member, reduce.combine, lanes);
    if (member == lanes - 1 && row < rows) emit(row, total);
  }
}

template <row_plan::step Kind, class Element, class Transform, class T, class Operator, class Output>
void launch_rows(const cuda_executor& exec, const row_plan& plan, strided_matrix<const Element> matrix,
                 Transform transform, reduction<T, Operator> reduce, Output output, strided_matrix<T> partial) {
  constexpr int rows = row_plan::rows_of(Kind);
  const row_patch& patch = plan.patch;
  const std::size_t shared_bytes = patch.columns == 1 ? 0 : rows * patch.rows * (patch.columns | 1) * sizeof(T);
  exec.launch(reduce_rows_kernel<rows, row_plan::columns_of(Kind), Element, Transform, T, Operator, Output>,
              {static_cast<unsigned>(patch.by_tiles.divisor() * plan.splits), row_threads, shared_bytes}, matrix, patch,
              transform, reduce, output, partial);
}

/// Reduces the results of splits, which are the columns of `partial`.
template <class T, class Operator, class Output>
void reduce_splits(const cuda_executor& exec, strided_matrix<const T> partial, reduction<T, Operator> reduce,
                   Output output) {
  launch_rows<row_plan::step::flat>(exec, plan_rows(partial, sizeof(T), exec.multiprocessors(), false), partial,
                                    same_element(), reduce, output, strided_matrix<T>(nullptr, {}));
}

}  // namespace detail

template <class Element, class Transform, class T, class Operator, class Output>
void reduce_rows(const cuda_executor& exec, strided_matrix<Element> matrix, Transform transform,
                 reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  using enum row_plan::step;
  check_memory(exec.context(), {matrix.bytes("the matrix")}, {bytes_written(output, matrix.rows)});
  if (matrix.rows == 0) return;
  const row_plan plan = plan_rows(matrix, std::max(sizeof(Element), sizeof(T)), exec.multiprocessors(), true);
  const std::size_t splits = plan.splits > 1 ? plan.splits : 0;
  buffer<T> results(exec.context(), matrix.rows * splits);
  const auto partial =
      splits > row_threads ? row_major(results, matrix.rows, splits) : column_major(results, matrix.rows, splits);
  const strided_matrix<const Element> input = matrix;
  switch (plan.kind) {
    case narrow: launch_rows<narrow>(exec, plan, input, transform, reduce, output, partial); break;
    case tall: launch_rows<tall>(exec, plan, input, transform, reduce, output, partial); break;
    case wide: launch_rows<wide>(exec, plan, input, transform, reduce, output, partial); break;
    case brief: launch_rows<brief>(exec, plan, input, transform, reduce, output, partial); break;
    case flat: launch_rows<flat>(exec, plan, input, transform, reduce, output, partial); break;
  }
  if (splits != 0) reduce_splits<T>(exec, partial, reduce, output);
}

}  // namespace heddle
