// For the kernels that build the stream layout, which give each task a warp.
#pragma once

#include "spmv/plan/stream_layout.cuh"

namespace heddle::detail {

inline constexpr unsigned task_threads = 256;

__device__ inline unsigned task_of_warp() {
  return blockIdx.x * (task_threads / warp_size) + threadIdx.x / warp_size;
}

inline launch_shape warp_per_task(std::size_t tasks) {
  return {static_cast<unsigned>(tasks / (task_threads / warp_size) + 1), task_threads};
}

/// Calls `visit(record)` with the whole warp; lanes past the task's end repeat its last record.
template <class Visitor>
__device__ void for_each_record(const stream_task& task, Visitor visit) {
  for (int tile = 0; tile < task.records(); tile += warp_size) {
    visit(min(tile + static_cast<int>(lane_index()), task.records() - 1));
  }
}

}  // namespace heddle::detail
