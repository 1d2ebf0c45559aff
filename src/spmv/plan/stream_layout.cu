// Cuts the rows into tasks, and finds each task's pages.
#include "spmv/plan/stream_layout.cuh"

#include <algorithm>
#include <utility>

#include <heddle/primitives/for_each.hpp>

#include "spmv/plan/tuning.hpp"

namespace heddle::detail {
namespace {

constexpr unsigned threads = 256;
constexpr std::uint32_t no_page = UINT32_MAX;

struct tallies {
  unsigned long long split_rows;
  unsigned long long wide_entries;
};

/// Every warp gets the same number of tasks.
std::int64_t steps_per_task(const cuda_executor& exec, std::int64_t steps) {
  const std::int64_t per_warp = ceil_div(std::max<std::int64_t>(steps, 1), exec.multiprocessors() * plan_tuning::block_warps);
  return std::max(plan_tuning::least_task_steps, ceil_div(per_warp, ceil_div(per_warp, plan_tuning::most_task_steps)));
}

struct cut_task {
  segment_list<std::int64_t> rows;
  const std::int32_t* row_in_y;
  std::int64_t steps;
  int tile_size;
  stream_task* tasks;
  split_row* split_rows;
  tallies* tally;

  /// A cut that falls in a short row moves back to the row's start.
  __device__ path_point cut(std::int64_t task) const {
    path_point point = point_after(rows, min(task * steps, path_length(rows)));
    if (point.segment == rows.count) return point;
    const std::int64_t start = rows.offsets[point.segment];
    if (rows.offsets[point.segment + 1] - start <= max(plan_tuning::unsplit_row_entries, steps / 2)) point.item = start;
    return point;
  }

  __device__ void operator()(std::int32_t task) const {
    const path_point from = cut(task);
    const path_point to = cut(task + 1);
    const std::int64_t origin = from.item / tile_size * tile_size;
    const auto first_row = static_cast<std::int32_t>(from.segment);
    const bool has_head = to.segment > from.segment && from.item > rows.offsets[first_row];
    const stretch work{static_cast<int>(from.item - origin), static_cast<int>(to.item - origin), static_cast<int>(to.segment - from.segment)};
    tasks[task] = {origin, work, first_row, index_form::paged, has_head};
    if (has_head) {
      split_rows[atomicAdd(&tally->split_rows, 1)] = {row_in_y != nullptr ? row_in_y[first_row] : first_row,
                                                      static_cast<std::int32_t>(first_step_of(rows, first_row) / steps), task};
    }
  }
};

struct store_end {
  const std::int64_t* offsets;
  std::uint16_t* ends;

  __device__ void operator()(std::size_t row) const { ends[row] = static_cast<std::uint16_t>(offsets[row + 1]); }
};

/// Up to 32 pages, one in each lane of a warp.
class page_set {
 public:
  __device__ explicit page_set(std::uint32_t own = no_page) : own_(own) {}

  __device__ std::uint32_t own() const { return own_; }
  __device__ bool overflowed() const { return overflowed_; }

  /// The lane that holds the page of this lane's code, after adding the pages that are new.
  __device__ unsigned insert(std::uint32_t code) {
    const std::uint32_t page = code & ~page_mask;
    unsigned holder = 0;
    for (std::uint32_t pending = all_lanes; pending != 0 && !overflowed_;) {
      const std::uint32_t next = from_lane(page, __ffs(static_cast<int>(pending)) - 1);
      // Pages fill the lanes from the first, so a lane that has this one comes before any that is free.
      const std::uint32_t able = __ballot_sync(all_lanes, own_ == next || own_ == no_page);
      const unsigned lane = __ffs(static_cast<int>(able)) - 1;
      overflowed_ = able == 0;
      if (lane_index() == lane) own_ = next;
      if (page == next) holder = lane;
      pending &= ~__ballot_sync(all_lanes, page == next);
    }
    return holder;
  }

 private:
  std::uint32_t own_;
  bool overflowed_ = false;
};

__device__ unsigned task_of_warp() {
  return blockIdx.x * (threads / warp_size) + threadIdx.x / warp_size;
}

/// Calls `visit(position)` with the whole warp; lanes past the task's end repeat its last entry.
template <class Visitor>
__device__ void for_each_position(const stretch& work, Visitor visit) {
  for (int first = work.first; first < work.last; first += warp_size) visit(min(first + static_cast<int>(lane_index()), work.last - 1));
}

__global__ void __launch_bounds__(threads)
    choose_form_kernel(span<stream_task> tasks, const std::uint32_t* all_codes, std::uint32_t* pages, tallies* tally) {
  if (task_of_warp() >= tasks.size()) return;
  const stream_task task = tasks[task_of_warp()];
  const std::uint32_t* codes = all_codes + task.origin;
  const std::uint32_t code_at_origin = task.work.first < task.work.last ? codes[task.work.first] - task.work.first : 0;

  page_set set;
  bool counts_up = true;
  for_each_position(task.work, [&](int position) {
    if (set.overflowed()) return;
    set.insert(codes[position]);
    counts_up &= codes[position] == code_at_origin + position;
  });
  const index_form form = set.overflowed() ? index_form::wide : __all_sync(all_lanes, counts_up) ? index_form::counting : index_form::paged;
  pages[task_of_warp() * warp_size + lane_index()] = form == index_form::counting ? code_at_origin : set.own();
  if (lane_index() != 0) return;
  tasks[task_of_warp()].form = form;
  if (form == index_form::wide) atomicAdd(&tally->wide_entries, task.work.last - task.work.first);
}

__global__ void __launch_bounds__(threads)
    encode_kernel(stream_view layout, const std::uint32_t* codes, std::uint16_t* low, std::uint16_t* high) {
  if (task_of_warp() >= layout.task_count) return;
  const stream_task task = layout.tasks[task_of_warp()];
  if (task.form == index_form::counting) return;
  page_set set(layout.pages[task_of_warp() * warp_size + lane_index()]);
  for_each_position(task.work, [&](int position) {
    const std::int64_t entry = task.origin + position;
    const std::uint32_t code = codes[entry];
    if (task.form == index_form::wide) {
      low[entry] = static_cast<std::uint16_t>(code);
      high[entry] = static_cast<std::uint16_t>(code >> 16);
    } else {
      low[entry] = static_cast<std::uint16_t>(set.insert(code) << page_bits | (code & page_mask));
    }
  });
}

}  // namespace

stream_layout::stream_layout(const cuda_executor& exec, const segment_list<std::int64_t>& rows,
                             const std::uint32_t* codes, buffer<std::int32_t> row_in_y, int tile_size)
    : task_steps_(steps_per_task(exec, path_length(rows))),
      tasks_(exec.context(), ceil_div(path_length(rows), task_steps_)),
      pages_(exec.context(), tasks_.size() * warp_size),
      low_(buffer<std::uint16_t>::zeros(exec.context(), round_up(rows.items, tile_size))),
      high_(exec.context(), 0),
      ends_(exec.context(), rows.count),
      row_in_y_(std::move(row_in_y)),
      split_rows_(exec.context(), tasks_.size()) {
  if (tasks_.size() == 0) return;
  auto tally = buffer<tallies>::zeros(exec.context(), 1);
  for_each_index(exec, tasks_.size(), cut_task{rows, row_in_y_.data(), task_steps_, tile_size, tasks_.data(), split_rows_.data(), tally.data()});
  for_each_index(exec, ends_.size(), store_end{rows.offsets, ends_.data()});

  const launch_shape warp_per_task{static_cast<unsigned>(ceil_div(tasks_.size(), threads / warp_size)), threads};
  exec.launch(choose_form_kernel, warp_per_task, as_span(tasks_), codes, pages_.data(), tally.data());
  const tallies found = tally.read(0);
  split_count_ = found.split_rows;
  wide_entries_ = found.wide_entries;
  if (wide_entries_ != 0) high_ = buffer<std::uint16_t>::zeros(exec.context(), low_.size());
  exec.launch(encode_kernel, warp_per_task, view(), codes, low_.data(), high_.data());
}

}  // namespace heddle::detail
