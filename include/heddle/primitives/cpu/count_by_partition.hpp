// Threads sort tiles of keys by their high bits. Then each bucket goes to one thread, whose cache holds its bins.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>
#include <heddle/primitives/sort_pairs.hpp>

namespace heddle {
namespace detail {

class bucketed_tiles {
 public:
  static constexpr std::size_t tile_size = std::size_t{1} << 15;
  static constexpr int bucket_bits = 8;
  static constexpr std::uint32_t buckets = 1U << bucket_bits;
  static constexpr int least_low_bits = 4;  // a cache line

  bucketed_tiles(const context& ctx, std::size_t samples, std::size_t bins)
      : bins_(static_cast<std::uint32_t>(bins)),
        low_bits_(std::max(bits_for(bins) - bucket_bits, least_low_bits)),
        keys_(ctx, round_up(samples, count_tuning::cpu_batch)),
        bounds_(ctx, ceil_div(samples, tile_size)) {}

  std::size_t tiles() const { return bounds_.size(); }

  /// `unsorted` is the calling thread's room for a tile.
  template <class Samples, class Key>
  void sort_tile(std::size_t tile, const Samples& samples, const Key& key, std::uint32_t* unsorted) {
    const std::size_t first = tile * tile_size;
    const std::size_t size = std::min(tile_size, samples.size - first);
    std::array<std::uint32_t, buckets + 1> places{};
    for_each_batch(samples.subrange(first, size), 0, 1, key, [&](std::size_t offset, const key_batch& keys) {
      std::ranges::copy(keys, unsorted + offset);
      for (const std::uint32_t bin : keys) ++places[bucket_of(bin)];
    });
    std::exclusive_scan(places.begin(), places.end(), places.begin(), static_cast<std::uint32_t>(first));
    bounds_.data()[tile] = places;
    for (const std::uint32_t bin : span<std::uint32_t>(unsorted, size)) keys_.data()[places[bucket_of(bin)]++] = bin;
  }

  template <class Count>
  void count_bucket(std::size_t bucket, Count* counts, bool accumulate) const {
    const auto first_bin = [&](std::size_t of) { return std::min<std::size_t>(of << low_bits_, bins_); };
    if (!accumulate) std::fill(counts + first_bin(bucket), counts + first_bin(bucket + 1), 0);
    for (const auto& bounds : as_span(bounds_)) {
      for (const std::uint32_t bin : as_span(keys_).first(bounds[bucket + 1]).subspan(bounds[bucket])) ++counts[bin];
    }
  }

 private:
  /// Dropped keys have a bucket of their own, after the others.
  std::uint32_t bucket_of(std::uint32_t bin) const { return bin < bins_ ? bin >> low_bits_ : buckets; }

  std::uint32_t bins_;
  int low_bits_;
  buffer<std::uint32_t> keys_;
  buffer<std::array<std::uint32_t, buckets + 1>> bounds_;  ///< Where each tile's buckets start.
};

}  // namespace detail

template <class Samples, class Key>
void count_by_partition(const cpu_executor& exec, const Samples& samples, Key key, count_span counts,
                        count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  for_each_chunk(samples, count_tuning::sort_chunk, [&](const Samples& chunk) {
    bucketed_tiles sorted(exec.context(), chunk.size, counts.size());
    const std::size_t sorters = std::min(exec.threads_for(chunk.size), sorted.tiles());
    buffer<std::uint32_t> unsorted(exec.context(), sorters * bucketed_tiles::tile_size);
    exec.run_tasks(sorters, [&](std::size_t sorter) {
      for (std::size_t tile = sorter; tile < sorted.tiles(); tile += sorters) {
        sorted.sort_tile(tile, chunk, key, unsorted.data() + sorter * bucketed_tiles::tile_size);
      }
    });

    std::atomic<std::size_t> next_bucket = 0;
    exec.run_tasks(exec.threads_for(chunk.size + counts.size() / 16), [&](std::size_t) {
      for (std::size_t bucket = next_bucket++; bucket < bucketed_tiles::buckets; bucket = next_bucket++) {
        counts.visit([&](auto* bins) { sorted.count_bucket(bucket, bins, mode.accumulate); });
      }
    });
    mode.accumulate = true;
  });
}

}  // namespace heddle
