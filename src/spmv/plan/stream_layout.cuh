// The layout that takes any rows that have entries. They stay in row order, cut into tasks that a warp takes a tile at
// a time: either a run of short rows, or a long row, or a piece of one.
//
// A lane reads a record of 8 entries. A column takes 16 bits where it can, as one of the task's 32 pages of x and an
// offset in that page, or none if the columns simply count up; else 24 or 32. Rows take a bit per entry, which marks
// their ends.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/lane_items.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/segments.hpp>

#include "spmv/plan/stored_matrix.hpp"
#include "spmv/plan/value_store.cuh"

namespace heddle::detail {

inline constexpr int record_entries = 8;
inline constexpr int tile_entries = record_entries * warp_size;
inline constexpr int page_bits = 11;
inline constexpr std::uint32_t page_mask = (1U << page_bits) - 1;

// Whole words, which a kernel need not unpack.
// NOLINTBEGIN(performance-enum-size)
enum class task_kind : std::uint32_t { short_rows, long_row, piece };
enum class index_form : std::uint32_t { counting, paged, wide };
// NOLINTEND(performance-enum-size)

struct alignas(16) stream_task {
  std::int64_t first_record;
  std::int32_t entries;
  std::int32_t row;  ///< The first of its short rows, as the layout lists them; or else its row in y.
  task_kind kind;
  index_form form;
  std::int64_t first_entry;  ///< Among the listed rows' entries. Only the builder needs it.

  __device__ int records() const { return ceil_div(entries, record_entries); }

  /// Which of the task's entries an item of a record is; `entries` or more for padding. Short rows give a lane
  /// consecutive entries, to sum in registers. A long row deals them out in turn, so that gathers coalesce.
  __device__ int entry_at(int record, int item) const {
    const int tile = record / warp_size * warp_size;
    return kind == task_kind::short_rows
               ? record * record_entries + item
               : tile * record_entries + item * min(records() - tile, int{warp_size}) + record - tile;
  }
};

/// In a task of short rows, which entries of a record end a row, and how many rows end before it in its tile. In any
/// other, which entries are not padding.
struct record_marks {
  std::uint16_t packed;

  __device__ unsigned bits() const { return packed & 0xffU; }
  __device__ unsigned rows_before() const { return packed >> 8U; }
};

struct split_row {
  std::int32_t row;
  std::int32_t first_task;
  std::int32_t tasks;
};

/// x, as codes name it: the cached columns first.
template <class T, bool Cached>
struct coded_x {
  const T* cache;
  std::uint32_t cached;
  const T* x;

  __device__ void gather(const std::uint32_t (&codes)[record_entries], T (&factors)[record_entries]) const {
#pragma unroll
    for (int i = 0; i < record_entries; ++i) {
      factors[i] = Cached ? cache[min(codes[i], cached - 1)] : __ldg(x + codes[i]);
    }
    if constexpr (Cached) {
      const T* const by_code = x - cached;
#pragma unroll
      for (int i = 0; i < record_entries; ++i) {
        if (codes[i] >= cached) factors[i] = __ldg(by_code + codes[i]);
      }
    }
  }
};

struct stream_view {
  const stream_task* tasks;
  const std::uint32_t* pages;    ///< 32 for each task: the first code of each page, or else the task's first code.
  const std::uint16_t* low;      ///< For each entry.
  const std::uint8_t* high;      ///< `high_bytes` planes of a byte for each entry.
  const record_marks* marks;     ///< For each record.
  const std::int32_t* row_in_y;  ///< For each short row. Null if all rows are short.
  std::size_t records;
  std::uint32_t task_count;
  std::uint32_t most_rows_in_tile;
  std::uint32_t high_bytes;
};

class stream_layout {
 public:
  /// The rows that the layout is to take, as a CSR pattern of their own: the short ones, and then the long ones.
  struct listed_rows {
    segment_list<std::int64_t> segments;
    span<const std::int32_t> row_in_y;
    std::size_t short_rows;
    bool is_whole_matrix;
  };

  static std::int64_t task_entries(const cuda_executor& exec, std::size_t entries);
  static std::int64_t longest_short_row(std::int64_t task_entries);

  /// Cuts the tasks and marks the rows. Blocks.
  stream_layout(const cuda_executor& exec, const listed_rows& rows, std::int64_t task_entries);

  /// `codes` are the listed entries' columns, from `cache_columns`. Blocks.
  void set_columns(const cuda_executor& exec, const std::uint32_t* codes, std::size_t code_count);

  /// Sets the value slot of each listed entry, which is entry `source[i]` of the matrix.
  void place(const cuda_executor& exec, const std::int64_t* source, std::int64_t first_slot,
             std::int64_t* slot_of_entry) const;

  stream_view view() const {
    return {tasks_.data(),      pages_.data(),    low_.data(),   high_.data(),
            marks_.data(),      row_in_y_.data(), marks_.size(), static_cast<std::uint32_t>(tasks_.size()),
            most_rows_in_tile_, high_bytes_};
  }

  const buffer<split_row>& split_rows() const { return split_rows_; }
  slot_array slots() const { return {marks_.size(), record_entries}; }
  std::size_t wide_entries() const { return wide_entries_; }

  std::size_t bytes() const {
    return tasks_.size_bytes() + pages_.size_bytes() + low_.size_bytes() + high_.size_bytes() + marks_.size_bytes() +
           row_in_y_.size_bytes() + split_rows_.size_bytes();
  }

 private:
  buffer<stream_task> tasks_;
  buffer<std::uint32_t> pages_;
  buffer<std::uint16_t> low_;
  buffer<std::uint8_t> high_;
  buffer<record_marks> marks_;
  buffer<std::int32_t> row_in_y_;
  buffer<split_row> split_rows_;
  std::uint32_t most_rows_in_tile_ = 0;
  std::uint32_t high_bytes_ = 0;
  std::size_t wide_entries_ = 0;
};

}  // namespace heddle::detail
