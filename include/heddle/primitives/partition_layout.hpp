// What the two halves of `count_by_partition` hand over on the GPU.
#pragma once

#include <cstdint>

#include <heddle/context.hpp>
#include <heddle/count_span.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {

/// Tiles of keys, each sorted by bucket. A bucket is the bins that share their high bits, so a key keeps only its low
/// ones.
struct partitioned_keys {
  static constexpr int thread_keys = 16;
  static constexpr std::uint32_t tile_size = thread_keys * count_tuning::block_threads;
  static constexpr int max_bucket_bits = 12;
  static constexpr std::uint32_t max_buckets = 1U << max_bucket_bits;

  bin_slice bins;
  int low_bits;
  std::uint32_t buckets;
  std::uint32_t tiles;
  std::uint16_t* low_keys;  ///< `tile_size` for each tile.
  std::uint16_t* offsets;   ///< For each tile, where its buckets start, and where the last one ends.
  std::uint32_t* starts;    ///< The sum of those over all tiles: how many keys come before each bucket.
};

/// The second half, which does not depend on the caller's types. Compiled once, in the library.
void count_buckets(const context& ctx, const partitioned_keys& keys, count_span counts, bool accumulate);

}  // namespace heddle::detail
