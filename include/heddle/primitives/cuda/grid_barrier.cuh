#pragma once

#include <utility>

#include <cooperative_groups.h>

namespace heddle::detail {

/// A barrier across a cooperative grid, in two halves, each of which is also a barrier for the block. Work between them
/// hides the microsecond that it takes. A lone block does not pay it.
class grid_barrier {
 public:
  /// Arrives. Unless `across_grid`, it is only the block's barrier, and the launch need not be cooperative.
  __device__ explicit grid_barrier(bool across_grid = true)
      : is_local_(!across_grid || gridDim.x * gridDim.y * gridDim.z == 1) {
    if (is_local_) {
      __syncthreads();
    } else {
      token_ = cooperative_groups::this_grid().barrier_arrive();
    }
  }

  __device__ void wait() {
    if (is_local_) {
      __syncthreads();
    } else {
      cooperative_groups::this_grid().barrier_wait(std::move(token_));  // NOLINT(performance-move-const-arg)
    }
  }

 private:
  bool is_local_;
  cooperative_groups::grid_group::arrival_token token_{};
};

}  // namespace heddle::detail
