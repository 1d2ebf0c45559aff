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
#include "spmv/plan/value_store.cuh"

namespace heddle::detail {

/// Lane l has rows l, l + 32, and so on. In values and in bits, a lane's rows are next to each other.
struct slice_shape {
  static constexpr int rows_per_lane = 4;
  static constexpr int rows = rows_per_lane * warp_size;
  static constexpr int words = rows / 32;  ///< Of a bit per row.
  static constexpr int max_lines = warp_size;

  __device__ static unsigned place_of(unsigned row) { return row % warp_size * rows_per_lane + row / warp_size; }

  /// The word that has the bits of this lane's rows.
  __device__ static std::uint32_t lane_word(const std::uint32_t* bits) {
    return __ldg(bits + lane_index() * rows_per_lane / 32);
  }
  __device__ static bool has_row(std::uint32_t word, int row) {
    return (word >> lane_index() * rows_per_lane % 32 >> row & 1) != 0;
  }
};

/// Row r of the slice meets the line in column `first + r * step`, which exists whether or not it has an entry there.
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

  /// Called by a whole warp.
  template <class Values, class T>
  __device__ __forceinline__ void multiply(std::uint32_t slice, const Values& store, const T* x,
                                           const scale_into<T>& y) const {
    constexpr int rows = slice_shape::rows_per_lane;
    constexpr int step = plan_tuning::lines_per_step<T>;
    const std::int64_t first = first_line[slice];
    const auto lines = static_cast<int>(first_line[slice + 1] - first);
    const std::uint32_t mine = slice_shape::lane_word(owned + slice * slice_shape::words);
    const line_rule own_rule = static_cast<int>(lane_index()) < lines ? rules[first + lane_index()] : line_rule{};

    T sums[rows] = {};
    const auto add_lines = [&]<int Count>(int line) {
      typename Values::record stored[Count];
      std::uint32_t words[Count];
      T factors[Count][rows];
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        stored[i] = store.load((first + line + i) * warp_size + lane_index());
        words[i] = slice_shape::lane_word(present + (first + line + i) * slice_shape::words);
      }
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const line_rule rule = from_lane(own_rule, line + i);
#pragma unroll
        for (int r = 0; r < rows; ++r) {
          factors[i][r] = __ldg(x + (rule.first + (lane_index() + r * warp_size) * rule.step));
        }
      }
#pragma unroll
      for (int i = 0; i < Count; ++i) {
#pragma unroll
        for (int r = 0; r < rows; ++r) {
          const T value = store.decode(stored[i][r]);
          if (slice_shape::has_row(words[i], r)) sums[r] += value * factors[i][r];
        }
      }
    };
    int line = 0;
#pragma unroll 1
    for (; line + step <= lines; line += step) add_lines.template operator()<step>(line);
#pragma unroll 1
    for (; line < lines; ++line) add_lines.template operator()<1>(line);

#pragma unroll
    for (int r = 0; r < rows; ++r) {
      if (slice_shape::has_row(mine, r)) y(slice * slice_shape::rows + r * warp_size + lane_index(), sums[r]);
    }
  }
};

class diagonal_layout {
 public:
  /// Takes the empty rows, and others only if it is worth it. Blocks.
  diagonal_layout(const cuda_executor& exec, const wide_pattern& matrix);

  /// Sets the value slot of each entry that this layout has.
  void place(const cuda_executor& exec, const wide_pattern& matrix, std::int64_t* slot_of_entry);

  diagonal_view view() const { return {first_line_.data(), owned_.data(), rules_.data(), present_.data(), slices_}; }

  slot_array slots() const { return {rules_.size() * warp_size, slice_shape::rows_per_lane}; }
  std::size_t bytes() const {
    return first_line_.size_bytes() + owned_.size_bytes() + rules_.size_bytes() + present_.size_bytes();
  }

 private:
  buffer<std::int64_t> first_line_;
  buffer<std::uint32_t> owned_;
  buffer<line_rule> rules_;
  buffer<std::uint32_t> present_;
  std::uint32_t slices_ = 0;
};

/// Whether the layout has a row.
__device__ inline bool owns(const diagonal_view& layout, std::size_t row) {
  if (layout.slices == 0) return false;
  const unsigned place = slice_shape::place_of(row % slice_shape::rows);
  return (layout.owned[row / slice_shape::rows * slice_shape::words + place / 32] >> place % 32 & 1) != 0;
}

}  // namespace heddle::detail
