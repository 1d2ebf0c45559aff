// How `reduce_rows` lays its threads over a matrix on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/detail/divider.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle::detail {

inline constexpr unsigned row_threads = 256;

/// On a multiprocessor. It leaves each thread the registers for a whole step.
HEDDLE_HOST_DEVICE constexpr unsigned resident_row_blocks(std::size_t value_bytes) {
#if __CUDA_ARCH__ == 750
  return value_bytes <= 8 ? 4 : 2;  // all that Turing holds
#else
  return value_bytes <= 4 ? 5 : value_bytes <= 8 ? 4 : 2;
#endif
}

struct row_patch {
  unsigned rows;
  unsigned columns;
  bool runs_by_row;
  divider<std::uint32_t> by_inner;  ///< By the contiguous side.
  int lane_bits;                    ///< Of the lanes that combine one row's columns.
  divider<std::uint32_t> by_tiles;  ///< Blocks take the tiles of rows first, and then the splits of the columns.
  std::size_t split_columns;
};

struct row_plan {
  /// The rows and columns that a thread takes at a time.
  enum class step : std::uint8_t { narrow, tall, wide, flat, brief };

  static constexpr int rows_of(step kind) {
    return kind == step::narrow ? 16 : kind == step::tall ? 8 : kind == step::wide ? 4 : 1;
  }
  static constexpr int columns_of(step kind) { return kind == step::brief ? 4 : 16 / rows_of(kind); }

  step kind;
  row_patch patch;
  std::size_t splits;
};

/// Without `may_split`, the step is flat.
row_plan plan_rows(const matrix_shape& shape, std::size_t element_bytes, std::size_t multiprocessors, bool may_split);

}  // namespace heddle::detail
