#pragma once

#include "spmv/plan/diagonal_layout.cuh"
#include "spmv/plan/stream_layout.cuh"

namespace heddle::detail {

/// The rows that the diagonals leave to the stream layout, as a CSR pattern of their own: short rows, then long ones.
struct left_over {
  /// Blocks.
  left_over(const cuda_executor& exec, const wide_pattern& matrix, const diagonal_view& diagonals);

  stream_layout::listed_rows listed() const {
    return {segments(offsets, source.size()), as_span(rows), short_rows, is_whole_matrix};
  }

  std::int64_t task_entries;
  std::size_t short_rows = 0;
  bool is_whole_matrix = false;
  buffer<std::int32_t> rows;
  buffer<std::int64_t> offsets;
  buffer<std::int64_t> source;  ///< Each entry's place in the matrix.
  buffer<std::uint32_t> columns;
};

}  // namespace heddle::detail
