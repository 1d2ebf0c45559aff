// Cuts the rows into tasks, marks their ends, and gives each entry a value slot.
#include <algorithm>

#include "primitives/prefix_sum.hpp"
#include "spmv/plan/stream_layout.cuh"
#include "spmv/plan/tuning.hpp"
#include "spmv/plan/warp_per_task.cuh"

namespace heddle::detail {
namespace {

/// A row of up to two pieces stays whole, since a plan with no split rows needs no barrier.
struct pieces_of_row {
  const std::int64_t* offsets;
  std::int64_t piece_entries;

  __device__ std::int64_t operator()(std::size_t row) const {
    const std::int64_t pieces = ceil_div(offsets[row + 1] - offsets[row], piece_entries);
    return pieces <= 2 ? 1 : pieces;
  }
};

struct is_split {
  const std::int64_t* pieces_before;
  __device__ bool operator()(std::size_t row) const { return pieces_before[row + 1] - pieces_before[row] > 1; }
};

/// Where the tasks of short rows start. The last ones are smaller, so that the warps finish together.
struct short_task_grid {
  short_task_grid(const cuda_executor& exec, std::int64_t entries, std::int64_t task_entries)
      : size(task_entries), last_size(std::min(task_entries, plan_tuning::last_task_entries)) {
    const std::int64_t warps = exec.multiprocessors() * plan_tuning::block_warps;
    full_tasks = std::max<std::int64_t>(entries / size - warps / 2, 0);
    count = full_tasks + ceil_div(entries - full_tasks * size, last_size);
  }

  __device__ std::int64_t start(std::int64_t task) const {
    return task * last_size + min(task, full_tasks) * (size - last_size);
  }

  std::int64_t size;
  std::int64_t last_size;
  std::int64_t full_tasks;
  std::int64_t count;
};

/// The long rows' tasks come first, as they may be the longest.
struct cut_task {
  stream_layout::listed_rows rows;
  short_task_grid grid;
  const std::int64_t* pieces_before;
  const std::int64_t* splits_before;
  std::int32_t long_tasks;
  stream_task* tasks;
  split_row* split_rows;

  __device__ void operator()(std::int32_t task) const {
    tasks[task] = task < long_tasks ? cut_long(task) : cut_short(task - long_tasks);
  }

  __device__ stream_task cut_short(std::int64_t task) const {
    const std::int64_t* offsets = rows.segments.offsets;
    const auto first_row_from = [&](std::int64_t entry) {
      return first_where(0, static_cast<std::int32_t>(rows.short_rows),
                         [&](std::int32_t row) { return offsets[row] >= entry; });
    };
    const std::int32_t first = first_row_from(grid.start(task));
    const auto entries = static_cast<std::int32_t>(offsets[first_row_from(grid.start(task + 1))] - offsets[first]);
    return {0, entries, first, task_kind::short_rows, index_form::paged, offsets[first]};
  }

  __device__ stream_task cut_long(std::int32_t task) const {
    const auto long_rows = static_cast<std::int32_t>(rows.row_in_y.size() - rows.short_rows);
    const std::int32_t row = segment_holding(pieces_before, 0, long_rows - 1, task);
    const std::int64_t* offsets = rows.segments.offsets + rows.short_rows + row;
    const auto pieces = static_cast<std::int32_t>(pieces_before[row + 1] - pieces_before[row]);
    const std::int32_t row_in_y = rows.row_in_y[rows.short_rows + row];
    if (pieces > 1 && task == pieces_before[row]) split_rows[splits_before[row]] = {row_in_y, task, pieces};

    const index_range piece = even_share(offsets[1] - offsets[0], task - pieces_before[row], pieces);
    return {0,
            static_cast<std::int32_t>(piece.size),
            row_in_y,
            pieces > 1 ? task_kind::piece : task_kind::long_row,
            index_form::paged,
            offsets[0] + static_cast<std::int64_t>(piece.first)};
  }
};

struct records_of_task {
  const stream_task* tasks;
  __device__ int operator()(std::size_t task) const {
    return round_up(tasks[task].records(), plan_tuning::task_alignment);
  }
};

__global__ void __launch_bounds__(task_threads)
    mark_kernel(span<stream_task> tasks, const std::int64_t* records_before, const std::int64_t* offsets,
                record_marks* marks, unsigned* most_rows_in_tile) {
  if (task_of_warp() >= tasks.size()) return;
  const stream_task task = tasks[task_of_warp()];
  const std::int64_t first_record = records_before[task_of_warp()];
  __syncwarp();
  if (lane_index() == 0) tasks[task_of_warp()].first_record = first_record;

  int tile_row = task.row;
  int most_rows = 0;
  for_each_record(task, [&](int record) {
    unsigned packed = 0;
    if (task.kind == task_kind::short_rows) {
      const std::int64_t first = task.first_entry + record * record_entries;
      int row = tile_row;
      while (offsets[row + 1] <= first) ++row;
      packed = (row - tile_row) << 8;
      for (int i = 0; i < min(record_entries, task.entries - record * record_entries); ++i) {
        if (offsets[row + 1] != first + i + 1) continue;
        packed |= 1U << i;
        ++row;
      }
      const int next_row = from_lane(row, warp_size - 1);
      most_rows = max(most_rows, next_row - tile_row);
      tile_row = next_row;
    } else {
      for (int i = 0; i < record_entries; ++i) packed |= task.entry_at(record, i) < task.entries ? 1U << i : 0;
    }
    marks[first_record + record].packed = static_cast<std::uint16_t>(packed);
  });
  if (lane_index() == 0) atomicMax(most_rows_in_tile, most_rows);
}

__global__ void __launch_bounds__(task_threads)
    place_kernel(stream_view layout, const std::int64_t* source, std::int64_t first_slot, std::int64_t* slot_of_entry) {
  if (task_of_warp() >= layout.task_count) return;
  const stream_task task = layout.tasks[task_of_warp()];
  for (int slot = static_cast<int>(lane_index()); slot < task.records() * record_entries; slot += warp_size) {
    const int entry = task.entry_at(slot / record_entries, slot % record_entries);
    if (entry < task.entries) {
      slot_of_entry[source[task.first_entry + entry]] = first_slot + task.first_record * record_entries + slot;
    }
  }
}

}  // namespace

std::int64_t stream_layout::task_entries(const cuda_executor& exec, std::size_t entries) {
  const auto per_warp = static_cast<std::int64_t>(entries / (exec.multiprocessors() * plan_tuning::block_warps));
  return std::clamp(per_warp / 2, plan_tuning::least_task_entries, plan_tuning::most_task_entries);
}

std::int64_t stream_layout::longest_short_row(std::int64_t task_entries) {
  return std::min(plan_tuning::longest_short_row, task_entries / 3);
}

stream_layout::stream_layout(const cuda_executor& exec, const listed_rows& rows, std::int64_t task_entries)
    : tasks_(exec.context(), 0),
      pages_(exec.context(), 0),
      low_(exec.context(), 0),
      high_(exec.context(), 0),
      marks_(exec.context(), 0),
      row_in_y_(exec.context(), rows.is_whole_matrix && rows.short_rows == rows.row_in_y.size() ? 0 : rows.short_rows),
      split_rows_(exec.context(), 0) {
  const context& ctx = exec.context();
  ctx.copy_bytes(row_in_y_.data(), rows.row_in_y.data(), row_in_y_.size_bytes());

  const std::size_t long_rows = rows.row_in_y.size() - rows.short_rows;
  const std::int64_t* long_offsets = rows.segments.offsets + rows.short_rows;
  const auto pieces_before =
      offsets_of(exec, long_rows, pieces_of_row{long_offsets, round_up(task_entries, tile_entries)});
  const auto splits_before = offsets_of(exec, long_rows, is_split{pieces_before.data()});
  const auto long_tasks = static_cast<std::int32_t>(pieces_before.read(long_rows));
  const std::int64_t short_entries = read(ctx, span<const std::int64_t>(long_offsets, 1), 0);
  const short_task_grid grid(exec, short_entries, task_entries);
  tasks_ = {ctx, static_cast<std::size_t>(long_tasks + grid.count)};
  split_rows_ = {ctx, static_cast<std::size_t>(splits_before.read(long_rows))};
  for_each_index(
      exec, tasks_.size(),
      cut_task{rows, grid, pieces_before.data(), splits_before.data(), long_tasks, tasks_.data(), split_rows_.data()});

  const auto records_before = offsets_of(exec, tasks_.size(), records_of_task{tasks_.data()});
  marks_ = {ctx, static_cast<std::size_t>(records_before.read(tasks_.size()))};
  auto most_rows = buffer<unsigned>::zeros(ctx, 1);
  exec.launch(mark_kernel, warp_per_task(tasks_.size()), as_span(tasks_), records_before.data(), rows.segments.offsets,
              marks_.data(), most_rows.data());
  most_rows_in_tile_ = most_rows.read(0);
}

void stream_layout::place(const cuda_executor& exec, const std::int64_t* source, std::int64_t first_slot,
                          std::int64_t* slot_of_entry) const {
  exec.launch(place_kernel, warp_per_task(tasks_.size()), view(), source, first_slot, slot_of_entry);
}

}  // namespace heddle::detail
