// Finds the shortest form for each task's columns, and encodes them.
#include "spmv/plan/stream_layout.cuh"
#include "spmv/plan/warp_per_task.cuh"

namespace heddle::detail {
namespace {

constexpr std::uint32_t no_page = UINT32_MAX;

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

__global__ void __launch_bounds__(task_threads)
    choose_form_kernel(span<stream_task> tasks, const std::uint32_t* all_codes, std::uint32_t* pages,
                       unsigned long long* wide_entries) {
  if (task_of_warp() >= tasks.size()) return;
  const stream_task task = tasks[task_of_warp()];
  const std::uint32_t* codes = all_codes + task.first_entry;

  page_set set;
  bool counts_up = task.kind != task_kind::short_rows;
  for (int first = 0; first < task.entries && !set.overflowed(); first += warp_size) {
    const int entry = min(first + static_cast<int>(lane_index()), task.entries - 1);
    set.insert(codes[entry]);
    counts_up &= codes[entry] == codes[0] + entry;
  }
  const index_form form = set.overflowed()                   ? index_form::wide
                          : __all_sync(all_lanes, counts_up) ? index_form::counting
                                                             : index_form::paged;
  pages[task_of_warp() * warp_size + lane_index()] = form == index_form::counting ? codes[0] : set.own();
  __syncwarp();
  if (lane_index() != 0) return;
  tasks[task_of_warp()].form = form;
  if (form == index_form::wide) atomicAdd(wide_entries, task.entries);
}

/// Padding repeats the task's last column.
__global__ void __launch_bounds__(task_threads)
    encode_kernel(stream_view layout, const std::uint32_t* codes, std::uint16_t* low, std::uint8_t* high) {
  if (task_of_warp() >= layout.task_count) return;
  const stream_task task = layout.tasks[task_of_warp()];
  if (task.form == index_form::counting) return;
  page_set set(layout.pages[task_of_warp() * warp_size + lane_index()]);
  for_each_record(task, [&](int record) {
    for (int i = 0; i < record_entries; ++i) {
      const std::uint32_t code = codes[task.first_entry + min(task.entry_at(record, i), task.entries - 1)];
      const std::int64_t slot = (task.first_record + record) * record_entries + i;
      if (task.form == index_form::wide) {
        low[slot] = static_cast<std::uint16_t>(code);
        high[slot] = static_cast<std::uint8_t>(code >> 16);
        if (layout.high_bytes == 2) {
          high[layout.records * record_entries + slot] = static_cast<std::uint8_t>(code >> 24);
        }
      } else {
        low[slot] = static_cast<std::uint16_t>(set.insert(code) << page_bits | (code & page_mask));
      }
    }
  });
}

}  // namespace

void stream_layout::set_columns(const cuda_executor& exec, const std::uint32_t* codes, std::size_t code_count) {
  const context& ctx = exec.context();
  pages_ = {ctx, tasks_.size() * warp_size};
  auto wide_entries = buffer<unsigned long long>::zeros(ctx, 1);
  exec.launch(choose_form_kernel, warp_per_task(tasks_.size()), as_span(tasks_), codes, pages_.data(),
              wide_entries.data());
  wide_entries_ = wide_entries.read(0);
  low_ = {ctx, marks_.size() * record_entries};
  high_bytes_ = wide_entries_ == 0 ? 0 : code_count <= 1U << 24 ? 1 : 2;
  high_ = {ctx, marks_.size() * record_entries * high_bytes_};
  exec.launch(encode_kernel, warp_per_task(tasks_.size()), view(), codes, low_.data(), high_.data());
}

}  // namespace heddle::detail
