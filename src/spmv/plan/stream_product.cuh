// A warp's product of one task of the stream layout.
#pragma once

#include <cstdint>

#include "spmv/plan/stream_layout.cuh"

namespace heddle::detail {

/// A lane's columns and marks for one tile. They are loaded a tile ahead, so that a step waits for memory only once.
class tile_indices {
 public:
  /// Lanes past the task's end repeat its last record.
  __device__ void load(const stream_view& layout, const stream_task& task, int tile) {
    record_ = min(tile + static_cast<int>(lane_index()), task.records() - 1);
    const std::int64_t record = task.first_record + record_;
    marks_.packed = __ldcs(&layout.marks[record].packed);
    if (task.form != index_form::counting) low_.load(layout.low + record * record_entries);
    if (task.form == index_form::wide) {
      third_bytes_.load(layout.high + record * record_entries);
      if (layout.high_bytes == 2) top_bytes_.load(layout.high + (layout.records + record) * record_entries);
    }
  }

  __device__ int record() const { return record_; }
  __device__ record_marks marks() const { return marks_; }

  __device__ void decode(const stream_task& task, std::uint32_t page, std::uint32_t (&codes)[record_entries]) const {
    if (task.form == index_form::paged) {
#pragma unroll
      for (int i = 0; i < record_entries; ++i) {
        const std::uint32_t bits = low_.words[i / 2] >> i % 2 * 16;
        codes[i] =
            from_lane(page, low_.words[i / 2] >> (i % 2 * 16 + page_bits)) | (bits & page_mask);  // the lane wraps
      }
    } else if (task.form == index_form::wide) {
#pragma unroll
      for (int i = 0; i < record_entries; ++i) {
        const std::uint32_t high =
            __byte_perm(third_bytes_.words[i / 4], top_bytes_.words[i / 4], i % 4 < 2 ? 0x5140 : 0x7362);
        codes[i] = __byte_perm(low_.words[i / 2], high, i % 2 == 0 ? 0x5410 : 0x7632);
      }
    } else {
#pragma unroll
      for (int i = 0; i < record_entries; ++i) codes[i] = page + min(task.entry_at(record_, i), task.entries - 1);
    }
  }

 private:
  lane_items<std::uint16_t, record_entries> low_{};
  lane_items<std::uint8_t, record_entries> third_bytes_{};
  lane_items<std::uint8_t, record_entries> top_bytes_{};
  record_marks marks_{};
  int record_ = 0;
};

/// Sums the rows that end in a tile into `sums`, in shared memory. `open` is the sum so far of the row that the tile
/// starts in, and becomes that of the row it ends in. Padding follows the last row's end, so it reaches no sum.
template <class T>
__device__ __forceinline__ void sum_short_rows(const T (&values)[record_entries], const T (&factors)[record_entries],
                                               unsigned ends, T* sums, T& open) {
  T running = lane_index() == 0 ? open : 0;
  T* next = sums;
#pragma unroll
  for (int i = 0; i < record_entries; ++i) {
    running += values[i] * factors[i];
    if ((ends >> i & 1) != 0) {
      *next++ = running;
      running = 0;
    }
  }
  running = combine_lanes_below(running, distance_to_marked(__ballot_sync(all_lanes, ends != 0)), cuda::std::plus<>());
  const T before = from_lane_below(running, 1);
  if (ends != 0 && lane_index() != 0) *sums += before;
  open = from_lane(running, warp_size - 1);
}

/// Has L2 fetch what a warp will first wait for when it starts on a task.
__device__ __forceinline__ void prefetch_task(const stream_view& layout, std::uint32_t index) {
  if (index >= layout.task_count) return;
  asm volatile("prefetch.global.L2 [%0];" : : "l"(layout.tasks + index));
  asm volatile("prefetch.global.L2 [%0];" : : "l"(layout.pages + index * warp_size + lane_index()));
}

/// `row_sums` is the warp's shared memory. A piece's sum goes to `pieces[index]`; without `pieces`, a piece is skipped.
template <class Values, class X, class T>
__device__ __forceinline__ void multiply_task(const stream_view& layout, std::uint32_t index, const Values& store,
                                              const X& x, const scale_into<T>& y, T* row_sums, T* pieces) {
  const stream_task task = layout.tasks[index];
  const std::uint32_t page = layout.pages[index * warp_size + lane_index()];
  if (task.entries == 0 || (task.kind == task_kind::piece && pieces == nullptr)) return;
  const int lane = static_cast<int>(lane_index());
  const bool has_row_map = layout.row_in_y != nullptr && task.kind == task_kind::short_rows;
  tile_indices indices;
  indices.load(layout, task, 0);
  // Coded values are small enough to be held a tile ahead as well.
  constexpr bool values_go_ahead = sizeof(typename Values::stored_type) == 1;
  const auto load_values = [&] { return store.load(task.first_record + indices.record()); };
  typename Values::record ahead{};
  if (values_go_ahead) ahead = load_values();

  T open = 0;
  int row = task.row;
#pragma unroll 1
  for (int tile = 0; tile < task.records(); tile += warp_size) {
    // Start every load: this tile's values and factors, and the next one's indices.
    const auto stored = values_go_ahead ? ahead : load_values();
    std::uint32_t codes[record_entries];
    indices.decode(task, page, codes);
    T factors[record_entries];
    x.gather(codes, factors);
    const record_marks marks = indices.marks();
    const unsigned bits = tile + lane < task.records() ? marks.bits() : 0;
    const int rows = static_cast<int>(from_lane(marks.rows_before() + __popc(marks.bits()), warp_size - 1));
    int place = row + lane;
    if (has_row_map && lane < rows) place = __ldg(layout.row_in_y + place);
    if (tile + static_cast<int>(warp_size) < task.records()) {
      indices.load(layout, task, tile + warp_size);
      if (values_go_ahead) ahead = load_values();
    }

    T values[record_entries];
#pragma unroll
    for (int i = 0; i < record_entries; ++i) values[i] = store.decode(stored[i]);
    if (task.kind != task_kind::short_rows) {
#pragma unroll
      for (int i = 0; i < record_entries; ++i) {
        if ((bits >> i & 1) != 0) open += values[i] * factors[i];
      }
      continue;
    }

    sum_short_rows(values, factors, bits, row_sums + marks.rows_before(), open);
    __syncwarp();
#pragma unroll 1
    for (int i = lane; i < rows; i += warp_size) {
      y(place, row_sums[i]);
      place += warp_size;
      if (has_row_map && i + static_cast<int>(warp_size) < rows) place = __ldg(layout.row_in_y + row + i + warp_size);
    }
    __syncwarp();
    row += rows;
  }

  if (task.kind == task_kind::short_rows) return;
  const T sum = combine_lanes_below(open, lane_index(), cuda::std::plus<>());
  if (lane != warp_size - 1) return;
  if (task.kind == task_kind::piece) {
    pieces[index] = sum;
  } else {
    y(task.row, sum);
  }
}

}  // namespace heddle::detail
