// The layout of rows that share their shape with their neighbours, as a stencil's do.
//
// A slice of 128 rows has up to 32 lines, each a diagonal or a column of the matrix. A line stores a value and one bit
// for each row, and no indices. A row with an entry off the lines is left to the stream layout.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/lane_items.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>

#include "spmv/plan/stored_matrix.hpp"
#include "spmv/plan/tuning.hpp"

namespace heddle::detail {

/// Lane l has rows l, l + 32, and so on. In values and in bits, a lane's rows are next to each other.
struct slice_shape {
  static constexpr int rows_per_lane = 4;
  static constexpr int rows = rows_per_lane * warp_size;
  static constexpr int words = rows / 32;  ///< Of a bit per row.
  static constexpr int max_lines = warp_size;

  __device__ static unsigned place_of(unsigned row) { return row % warp_size * rows_per_lane + row / warp_size; }

  /// The bits of this lane's rows are the low ones of the result.
  __device__ static std::uint32_t lane_bits(const std::uint32_t* bits) {
    const unsigned place = lane_index() * rows_per_lane;
    return __ldcs(bits + place / 32) >> place % 32;
  }
};

/// Row r of the slice meets the line in column `first + r * step`.
struct alignas(8) line_rule {
  std::int32_t first;
  std::int32_t step;
};

struct diagonal_view {
  const std::int64_t* first_line;  ///< Of each slice, and one past the last.
  const std::uint32_t* owned;      ///< For each slice, the rows that this layout has.
  const line_rule* rules;
  const std::uint32_t* present;  ///< For each line, the rows that have an entry on it.
  std::uint32_t slices;
  std::uint32_t last_column;

  /// Called by a whole warp.
  template <class Values, class T>
  __device__ void multiply(std::uint32_t slice, const Values& values, const T* x, const scale_into<T>& y) const {
    constexpr int rows = slice_shape::rows_per_lane;
    constexpr int step_lines = plan_tuning::lines_per_step<T>;
    const std::int64_t first = first_line[slice];
    const auto lines = static_cast<int>(first_line[slice + 1] - first);
    const std::uint32_t mine = slice_shape::lane_bits(owned + slice * slice_shape::words);
    const line_rule own_rule = static_cast<int>(lane_index()) < lines ? rules[first + lane_index()] : line_rule{};
    const auto* lane_values = values.slots + first * slice_shape::rows + lane_index() * rows;
    const std::uint32_t* line_bits = present + first * slice_shape::words;

    T sums[rows] = {};
    for (int done = 0; done < lines; done += step_lines) {
      lane_items<typename Values::stored_type, rows> stored[step_lines];
      std::uint32_t has_entry[step_lines] = {};
      T factors[step_lines][rows];
#pragma unroll
      for (int i = 0; i < step_lines; ++i) {
        if (done + i >= lines) continue;
        stored[i].load(lane_values + (done + i) * slice_shape::rows);
        has_entry[i] = slice_shape::lane_bits(line_bits + (done + i) * slice_shape::words);
      }
#pragma unroll
      for (int i = 0; i < step_lines; ++i) {
        if (done + i >= lines) continue;
        // Clamped, so that these loads need not wait for the bits.
        const line_rule rule = from_lane(own_rule, done + i);
#pragma unroll
        for (int r = 0; r < rows; ++r) {
          factors[i][r] = __ldg(x + min(rule.first + (lane_index() + r * warp_size) * rule.step, last_column));
        }
      }
#pragma unroll
      for (int i = 0; i < step_lines; ++i) {
        if (done + i >= lines) continue;
#pragma unroll
        for (int r = 0; r < rows; ++r) {
          const T value = values.decode(stored[i][r]);
          if ((has_entry[i] >> r & 1) != 0) sums[r] += value * factors[i][r];
        }
      }
    }
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      if ((mine >> r & 1) != 0) y(slice * slice_shape::rows + r * warp_size + lane_index(), sums[r]);
    }
  }
};

class diagonal_layout {
 public:
  /// Takes no rows at all unless it is worth it. Blocks.
  diagonal_layout(const cuda_executor& exec, const wide_pattern& matrix);

  /// Sets the value slot of each entry that this layout has.
  void place(const cuda_executor& exec, const wide_pattern& matrix, std::int64_t* slot_of_entry);

  diagonal_view view() const {
    return {first_line_.data(), owned_.data(), rules_.data(), present_.data(), slices_, last_column_};
  }

  std::size_t slots() const { return rules_.size() * slice_shape::rows; }
  std::size_t bytes() const { return first_line_.size_bytes() + owned_.size_bytes() + rules_.size_bytes() + present_.size_bytes(); }

 private:
  buffer<std::int64_t> first_line_;
  buffer<std::uint32_t> owned_;
  buffer<line_rule> rules_;
  buffer<std::uint32_t> present_;
  std::uint32_t slices_ = 0;
  std::uint32_t last_column_;
};

/// Whether the layout has a row.
__device__ inline bool owns(const diagonal_view& layout, std::size_t row) {
  if (layout.slices == 0) return false;
  const unsigned place = slice_shape::place_of(row % slice_shape::rows);
  return (layout.owned[row / slice_shape::rows * slice_shape::words + place / 32] >> place % 32 & 1) != 0;
}

}  // namespace heddle::detail
