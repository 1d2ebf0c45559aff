#pragma once

#include <utility>

#include <cooperative_groups.h>

namespace heddle::detail {

/// A barrier across a cooperative grid, in two halves, each of which is also a barrier for the block. Work between them
/// hides the microsecond that it takes. A lone block does not pay it.
class grid_barrier {
 public:
  /// Arrives.
  __device__ grid_barrier() {
    if (is_lone_block()) {
      __syncthreads();
    } else {
      token_ = cooperative_groups::this_grid().barrier_arrive();
    }
  }

  __device__ void wait() {
    if (is_lone_block()) {
      __syncthreads();
    } else {
      cooperative_groups::this_grid().barrier_wait(std::move(token_));  // NOLINT(performance-move-const-arg)
    }
  }

 private:
  __device__ static bool is_lone_block() { return gridDim.x * gridDim.y == 1; }

  cooperative_groups::grid_group::arrival_token token_{};
};

}  // namespace heddle::detail
