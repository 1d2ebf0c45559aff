// The layout that takes any rows: entries stay in row order, unpadded, and are cut into tasks of equal work.
//
// A task is a stretch of the merge path that one warp reduces. It names a column in 16 bits where it can, as one of 32
// pages of x and an offset in that page; or in no bits, if its columns simply count up. A row's end takes 16 bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/lane_items.cuh>
#include <heddle/primitives/cuda/warp_segments.cuh>
#include <heddle/primitives/segments.hpp>

#include "spmv/plan/stored_matrix.hpp"

namespace heddle::detail {

enum class index_form : std::uint8_t { counting, paged, wide };

inline constexpr int page_bits = 11;
inline constexpr std::uint32_t page_mask = (1U << page_bits) - 1;

struct alignas(16) stream_task {
  std::int64_t origin;  ///< The entry at position 0, a multiple of the tile size.
  stretch work;
  std::int32_t first_row;
  index_form form;
  bool has_head;  ///< Whether its first row began in an earlier task.
};

struct split_row {
  std::int32_t row;  ///< In y.
  std::int32_t first_task;
  std::int32_t last_task;
};

/// x, as codes name it: the cached columns first.
template <class T>
struct coded_x {
  const T* cache;
  std::uint32_t cached;
  const T* x;

  __device__ T operator[](std::uint32_t code) const { return code < cached ? cache[code] : __ldg(x + (code - cached)); }
};

template <class T>
using row_reducer = warp_segments<T, cuda::std::plus<>>;

struct stream_view {
  const stream_task* tasks;
  const std::uint32_t* pages;    ///< 32 for each task: the first code of each page, or else the code at position 0.
  const std::uint16_t* low;      ///< For each entry.
  const std::uint16_t* high;     ///< For each entry, if any task is wide.
  const std::uint16_t* ends;     ///< For each row, the low bits of its end.
  const std::int32_t* row_in_y;  ///< Null if this layout has every row.
  std::uint32_t task_count;

  /// Called by a whole warp. A split row's pieces go to `heads` and `tails`, which are null if there is no such row.
  template <class Values, class T>
  __device__ void multiply(std::uint32_t index, row_reducer<T>& reducer, const Values& values, const coded_x<T>& x,
                           const scale_into<T>& y, T* heads, T* tails) const {
    const stream_task task = tasks[index];
    task_reader<Values> reader(*this, task, pages[index * warp_size + lane_index()], values);
    const auto load = [&](int tile, T(&products)[row_reducer<T>::items]) { reader.products(tile, x, products); };
    const auto end_of = [&](int row) { return static_cast<int>(static_cast<std::uint16_t>(ends[task.first_row + row] - task.origin)); };
    const auto emit = [&](int row, T sum) {
      if (row == 0 && task.has_head) {
        heads[index] = sum;
      } else {
        y(row_in_y != nullptr ? row_in_y[task.first_row + row] : task.first_row + row, sum);
      }
    };
    const T tail = reducer.reduce(task.work, load, end_of, emit);
    if (tails != nullptr && lane_index() == 0) tails[index] = tail;
  }

 private:
  /// Reads a task's entries, always one tile ahead of their use.
  template <class Values>
  class task_reader {
    using value_type = typename Values::value_type;
    static constexpr int items = tile_shape<value_type>::items;
    static constexpr int tile_size = tile_shape<value_type>::size;

   public:
    __device__ task_reader(const stream_view& layout, const stream_task& task, std::uint32_t page, const Values& values)
        : layout_(layout), task_(task), page_(page), values_(values) {
      fetch(0);
    }

    __device__ void products(int tile, const coded_x<value_type>& x, value_type (&results)[items]) {
      const int first = tile + static_cast<int>(lane_index()) * items;
      const bool is_edge = tile < task_.work.first || tile + tile_size > task_.work.last;
      const auto is_outside = [&](int i) { return first + i < task_.work.first || first + i >= task_.work.last; };

      std::uint32_t codes[items];
      decode_columns(first, codes);
      if (is_edge) {
#pragma unroll
        for (int i = 0; i < items; ++i) codes[i] = is_outside(i) ? 0 : codes[i];
      }
#pragma unroll
      for (int i = 0; i < items; ++i) results[i] = task_.work.first < task_.work.last ? x[codes[i]] : 0;
      const auto stored = stored_;
      fetch(tile + tile_size);
#pragma unroll
      for (int i = 0; i < items; ++i) results[i] *= values_.decode(stored[i]);
      if (is_edge) {
#pragma unroll
        for (int i = 0; i < items; ++i) results[i] = is_outside(i) ? 0 : results[i];
      }
    }

   private:
    __device__ void fetch(int tile) {
      const int first = tile + static_cast<int>(lane_index()) * items;
      if (first + items <= task_.work.first || first >= task_.work.last) return;
      const std::int64_t entry = task_.origin + first;
      if (task_.form != index_form::counting) low_.load(layout_.low + entry);
      if (task_.form == index_form::wide) high_.load(layout_.high + entry);
      stored_.load(values_.slots + entry);
    }

    __device__ void decode_columns(int first, std::uint32_t (&codes)[items]) const {
      if (task_.form == index_form::paged) {
#pragma unroll
        for (int i = 0; i < items; ++i) codes[i] = from_lane(page_, low_[i] >> page_bits) | (low_[i] & page_mask);
      } else if (task_.form == index_form::wide) {
#pragma unroll
        for (int i = 0; i < items; ++i) codes[i] = __byte_perm(low_.words[i / 2], high_.words[i / 2], i % 2 == 0 ? 0x5410 : 0x7632);
      } else {
#pragma unroll
        for (int i = 0; i < items; ++i) codes[i] = page_ + first + i;
      }
    }

    const stream_view& layout_;
    const stream_task& task_;
    std::uint32_t page_;
    const Values& values_;
    lane_items<std::uint16_t, items> low_{};
    lane_items<std::uint16_t, items> high_{};
    lane_items<typename Values::stored_type, items> stored_{};
  };
};

class stream_layout {
 public:
  /// `codes` are the entries' columns, from `cache_columns`. `row_in_y` is empty if `rows` are all there are. Blocks.
  stream_layout(const cuda_executor& exec, const segment_list<std::int64_t>& rows, const std::uint32_t* codes,
                buffer<std::int32_t> row_in_y, int tile_size);

  stream_view view() const {
    return {tasks_.data(), pages_.data(), low_.data(), high_.data(), ends_.data(), row_in_y_.data(), static_cast<std::uint32_t>(tasks_.size())};
  }

  span<const split_row> split_rows() const { return as_span(split_rows_).first(split_count_); }
  std::size_t slots() const { return low_.size(); }
  std::size_t wide_entries() const { return wide_entries_; }

  std::size_t bytes() const {
    return tasks_.size_bytes() + pages_.size_bytes() + low_.size_bytes() + high_.size_bytes() + ends_.size_bytes() +
           row_in_y_.size_bytes() + split_rows_.size_bytes();
  }

 private:
  std::int64_t task_steps_;
  buffer<stream_task> tasks_;
  buffer<std::uint32_t> pages_;
  buffer<std::uint16_t> low_;
  buffer<std::uint16_t> high_;
  buffer<std::uint16_t> ends_;
  buffer<std::int32_t> row_in_y_;
  buffer<split_row> split_rows_;
  std::size_t split_count_ = 0;
  std::size_t wide_entries_ = 0;
};

}  // namespace heddle::detail
