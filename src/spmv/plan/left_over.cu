#include "primitives/prefix_sum.hpp"
#include "spmv/plan/left_over.cuh"
#include "spmv/row_finder.hpp"

namespace heddle::detail {
namespace {

/// Short rows are counted in the low half of a word, and long ones in the high half.
constexpr std::int64_t one_long_row = std::int64_t{1} << 32;

struct tally_row {
  const std::int64_t* offsets;
  diagonal_view diagonals;
  std::int64_t longest_short_row;

  __device__ std::int64_t operator()(std::size_t row) const {
    return owns(diagonals, row) ? 0 : offsets[row + 1] - offsets[row] > longest_short_row ? one_long_row : 1;
  }
};

struct list_row {
  const std::int64_t* tallies;
  std::size_t short_rows;
  std::int32_t* rows;

  __device__ void operator()(std::size_t row) const {
    const std::int64_t before = tallies[row];
    if (tallies[row + 1] == before) return;
    rows[tallies[row + 1] == before + 1 ? before % one_long_row : short_rows + before / one_long_row] =
        static_cast<std::int32_t>(row);
  }
};

struct length_of_listed {
  const std::int64_t* offsets;
  const std::int32_t* rows;

  __device__ std::int64_t operator()(std::size_t i) const { return offsets[rows[i] + 1] - offsets[rows[i]]; }
};

struct take_entry {
  wide_pattern matrix;
  const std::int32_t* rows;
  row_of_entry<std::int64_t> listed_row_of;
  std::int64_t* source;
  std::uint32_t* columns;

  __device__ void operator()(std::int64_t i) const {
    const std::int32_t listed = listed_row_of[i];
    const std::int64_t entry = matrix.row_offsets[rows[listed]] + (i - listed_row_of.offsets[listed]);
    source[i] = entry;
    columns[i] = matrix.column_indices[entry];
  }
};

}  // namespace

left_over::left_over(const cuda_executor& exec, const wide_pattern& matrix, const diagonal_view& diagonals)
    : task_entries(stream_layout::task_entries(exec, matrix.column_indices.size())),
      rows(exec.context(), 0),
      offsets(exec.context(), 0),
      source(exec.context(), 0),
      columns(exec.context(), 0) {
  const context& ctx = exec.context();
  const auto tallies =
      offsets_of(exec, matrix.rows,
                 tally_row{matrix.row_offsets.data(), diagonals, stream_layout::longest_short_row(task_entries)});
  const std::int64_t total = tallies.read(matrix.rows);
  short_rows = total % one_long_row;
  rows = {ctx, short_rows + total / one_long_row};
  is_whole_matrix = rows.size() == matrix.rows;
  for_each_index(exec, matrix.rows, list_row{tallies.data(), short_rows, rows.data()});

  offsets = offsets_of(exec, rows.size(), length_of_listed{matrix.row_offsets.data(), rows.data()});
  source = {ctx, static_cast<std::size_t>(offsets.read(rows.size()))};
  columns = {ctx, source.size()};
  const row_finder<std::int64_t> finder(exec, segments(offsets, source.size()));
  for_each_index(exec, source.size(), take_entry{matrix, rows.data(), finder.view(), source.data(), columns.data()});
}

}  // namespace heddle::detail
