#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/product_common.hpp>

namespace heddle::detail {

inline constexpr int product_threads = 256;

/// Moves tiles of a matrix to shared memory through registers, with zeros past its edges. Threads lie along the
/// matrix's contiguous direction, so that loads coalesce in either layout.
template <class T, int Rows, int Columns, int Pitch>
class tile_loader {
  static constexpr int items = Rows * Columns / product_threads;
  static_assert(product_threads % Rows == 0 && product_threads % Columns == 0 && items >= 1);

 public:
  /// Starts the loads of the tile at a corner. Only `rows` x `columns` from there are inside.
  template <class Matrix>
  __device__ __forceinline__ void load(const Matrix& matrix, std::size_t row, std::size_t column, std::size_t rows,
                                       std::size_t columns) {
    const bool by_row = matrix.runs_by_row();
    const place own = own_place(by_row);
    const int rows_left = static_cast<int>(min(rows, std::size_t{Rows})) - own.row;
    const int columns_left = static_cast<int>(min(columns, std::size_t{Columns})) - own.column;
    const int count = rows_left <= 0 || columns_left <= 0 ? 0
                      : by_row                            ? ceil_div<unsigned>(rows_left, row_step)
                                                          : ceil_div<unsigned>(columns_left, column_step);
    const std::size_t first = matrix.offset_of(row + own.row, column + own.column);
    const std::size_t step = by_row ? row_step * matrix.row_stride : column_step * matrix.column_stride;
    with_elements(matrix, [&](const auto* elements) {
      const auto* place = reinterpret_cast<const std::byte*>(elements + first);
#pragma unroll
      for (int i = 0; i < items; ++i, place += step * sizeof(*elements)) {
        items_[i] = i < count ? static_cast<T>(*reinterpret_cast<decltype(elements)>(place)) : T{};
      }
    });
  }

  __device__ __forceinline__ void store(bool by_row, T (&tile)[Rows][Pitch]) const {
    const place own = own_place(by_row);
    if (by_row) {
#pragma unroll
      for (int i = 0; i < items; ++i) tile[own.row + i * row_step][own.column] = items_[i];
    } else {
#pragma unroll
      for (int i = 0; i < items; ++i) tile[own.row][own.column + i * column_step] = items_[i];
    }
  }

 private:
  static constexpr int row_step = product_threads / Columns;
  static constexpr int column_step = product_threads / Rows;

  struct place {
    int row;
    int column;
  };

  __device__ static place own_place(bool by_row) {
    const auto split = [](unsigned side) {
      return place{static_cast<int>(threadIdx.x / side), static_cast<int>(threadIdx.x % side)};
    };
    return by_row ? split(Columns) : place{split(Rows).column, split(Rows).row};
  }

  T items_[items];
};

}  // namespace heddle::detail
