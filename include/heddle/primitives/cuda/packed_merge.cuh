// Sums the 16-bit counters of all blocks.
//
// An atomic add per counter and block would take a third as long as reading ten million pairs. So blocks trade only
// the low byte of each counter, with plain stores and loads through L2. High bytes go by atomics: at most one counter
// in 256 samples has one.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/count_span.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {

__device__ inline void add_to_slot(count_span counts, bin_slice slice, std::uint32_t slot, std::uint32_t amount) {
  if (amount != 0 && slot < slice.used_slots()) atomic_add(counts, slice.bin_of(slot), amount);
}

class packed_merge {
  static constexpr unsigned warps = count_tuning::block_threads / warp_size;
  static constexpr unsigned segment_words = packed_layout::segment_slots / 2;
  static constexpr std::uint32_t low_bytes = 0x00ff00ff;

 public:
  /// The low bytes of this many blocks sum to less than 2^16, and a thread can load its share of them at once.
  static constexpr unsigned max_blocks = 160;
  static constexpr std::size_t shared_bytes = std::size_t{warps} * segment_words * sizeof(std::uint32_t);

  /// The scratch is indexed by segment, block and lane.
  static std::size_t scratch_size(const packed_layout& layout, unsigned blocks) {
    return std::size_t{layout.segments()} * blocks * warp_size;
  }

  __device__ packed_merge(std::uint32_t* shared, const packed_layout& layout, uint4* scratch, count_span counts)
      : shared_(shared), slice_(layout.slice), segments_(layout.segments()), scratch_(scratch), counts_(counts) {}

  /// Called by the whole grid. `meanwhile` runs while the blocks wait for each other; after it, shared memory is
  /// overwritten.
  template <class Work>
  __device__ void run(Work meanwhile) const {
#pragma unroll 1
    for (unsigned segment = warp(); segment < segments_; segment += warps) publish(segment);
    grid_barrier published;
    meanwhile();
    published.wait();
    for (unsigned segment = blockIdx.x; segment < segments_; segment += gridDim.x) collect(segment);
  }

 private:
  __device__ static unsigned warp() { return threadIdx.x / warp_size; }

  __device__ uint4* scratch_of(unsigned segment, unsigned block) const {
    return scratch_ + (segment * gridDim.x + block) * warp_size + lane_index();
  }

  /// A lane's four words in one half of the segment-sized area at `index`.
  __device__ uint4& words_of(unsigned index, unsigned half) const {
    return reinterpret_cast<uint4*>(shared_ + index * segment_words)[half * warp_size + lane_index()];
  }

  // A warp interleaves the low bytes of the two halves of a segment.
  __device__ void publish(unsigned segment) const {
    const uint4 a = words_of(segment, 0);
    const uint4 b = words_of(segment, 1);
    const auto mix = [](std::uint32_t even, std::uint32_t odd) { return __byte_perm(even, odd, 0x6240); };
    *scratch_of(segment, blockIdx.x) = {mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z), mix(a.w, b.w)};

    if (((a.x | a.y | a.z | a.w | b.x | b.y | b.z | b.w) & ~low_bytes) == 0) return;
    // Bit 8 * byte + word marks a byte that is not zero, among the high bytes of both halves.
    const auto marks = [](std::uint32_t first, std::uint32_t second) {
      return __vsetne4(__byte_perm(first, second, 0x7531), 0);
    };
    std::uint32_t pending = marks(a.x, b.x) | marks(a.y, b.y) << 1 | marks(a.z, b.z) << 2 | marks(a.w, b.w) << 3;
    for (; pending != 0; pending &= pending - 1) {
      const unsigned bit = __ffs(static_cast<int>(pending)) - 1;
      const unsigned word = segment * segment_words + (bit / 16 * warp_size + lane_index()) * 4 + bit % 8;
      const unsigned half = bit / 8 % 2;
      add_to_slot(counts_, slice_, 2 * word + half, shared_[word] >> 16 * half & 0xff00);
    }
  }

  // Each warp sums the segment over its share of the blocks; then a thread per slot sums over the warps.
  __device__ void collect(unsigned segment) const {
    uint4 loaded[max_blocks / warps];
#pragma unroll
    for (unsigned i = 0; i < max_blocks / warps; ++i) {
      const unsigned block = i * warps + warp();
      loaded[i] = block < gridDim.x ? __ldcg(scratch_of(segment, block)) : uint4{};
    }
#pragma unroll
    for (unsigned half = 0; half < 2; ++half) {
      const auto bytes = [half](std::uint32_t word) { return __byte_perm(word, 0, 0x4240 + half * 0x101); };
      uint4 sum{};
#pragma unroll
      for (const uint4& next : loaded) {
        sum = {sum.x + bytes(next.x), sum.y + bytes(next.y), sum.z + bytes(next.z), sum.w + bytes(next.w)};
      }
      words_of(warp(), half) = sum;
    }
    __syncthreads();

    if (threadIdx.x < packed_layout::segment_slots) {
      std::uint32_t sums = 0;
#pragma unroll
      for (unsigned i = 0; i < warps; ++i) sums += shared_[i * segment_words + threadIdx.x / 2];
      const unsigned slot = segment * packed_layout::segment_slots + threadIdx.x;
      add_to_slot(counts_, slice_, slot, sums >> 16 * (slot % 2) & 0xffff);
    }
    if (segment + gridDim.x < segments_) __syncthreads();
  }

  std::uint32_t* shared_;
  bin_slice slice_;
  unsigned segments_;
  uint4* scratch_;
  count_span counts_;
};

}  // namespace heddle::detail
