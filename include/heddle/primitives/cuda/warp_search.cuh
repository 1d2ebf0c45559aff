#pragma once

#include <cstdint>

#include <heddle/primitives/cuda/executor.cuh>

namespace heddle::detail {

/// `first_where` by a whole warp, which tries 32 places at once. A step is in two halves, so that two searches can have
/// their loads in flight together.
class warp_search {
 public:
  __device__ warp_search(std::int64_t first, std::int64_t last) : low_(first), high_(last) {}

  __device__ bool done() const { return low_ == high_; }
  __device__ std::int64_t result() const { return low_; }

  /// `reached` is also called on `first - 1`, where its answer is ignored.
  template <class Predicate>
  __device__ bool probe(Predicate reached) const {
    const std::int64_t place = low_ + (lane_index() + 1) * stride() - 1;
    const bool is_reached = reached(min(place, high_ - 1));
    return place < high_ && !is_reached;
  }

  __device__ void narrow(bool probed) {
    const std::int64_t width = stride();
    low_ += __popc(__ballot_sync(all_lanes, probed)) * width;
    high_ = min(high_, low_ + width - 1);
  }

 private:
  __device__ std::int64_t stride() const { return (high_ - low_) / warp_size + 1; }

  std::int64_t low_;
  std::int64_t high_;
};

}  // namespace heddle::detail
