// Each thread counts its share of the input into counters of its own, and then sums a share of the bins.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle {
namespace detail {

/// A byte per bin, so that 65,536 bins nearly fit L1, and a list with a bin's number for each time that it wrapped.
class private_counters {
 public:
  /// Counters after the last bin, whose values mean nothing.
  static constexpr std::uint32_t spare = 16;
  static constexpr std::uint32_t carry = 256;

  /// Whole cache lines, so that no two threads share one. A popular key is counted twice: see `take_popular`.
  static std::size_t words_for(std::size_t bins, std::size_t samples) {
    return round_up(byte_words(bins) + 2 * ceil_div(samples, carry) + 2, 32);
  }

  private_counters() = default;
  private_counters(std::uint32_t* words, std::size_t bins)
      : bytes_(reinterpret_cast<std::uint8_t*>(words)),
        first_carry_(words + byte_words(bins)),
        next_carry_(first_carry_),
        bins_(static_cast<std::uint32_t>(bins)) {
    std::fill_n(words, byte_words(bins), 0);
  }

  void add(key_batch& keys) {
    for (std::uint32_t& key : keys) key = std::min(key, bins_);
    if (take_popular(keys) == keys.size()) return;
    for (std::size_t i = 0; i < keys.size(); i += 4) {
      for (std::size_t j = i; j < i + 4; ++j) {
        const std::uint32_t key = keys[j];
        if (++bytes_[key] == 0) [[unlikely]] {
          *next_carry_++ = key;
        }
      }
    }
  }

  template <class Count>
  void merge_into(Count* counts, index_range bins) const {
    const std::uint8_t* const bytes = bytes_;
    for (std::size_t bin = bins.first; bin < bins.last(); ++bin) counts[bin] += bytes[bin];
    for (const std::uint32_t bin : span<const std::uint32_t>(first_carry_, next_carry_)) {
      if (bin - bins.first < bins.size) counts[bin] += carry;
    }
  }

 private:
  static std::size_t byte_words(std::size_t bins) { return ceil_div(bins + spare, sizeof(std::uint32_t)); }

  /// Increments of one counter wait for each other through memory. So if a key seems popular it is counted here, with
  /// SIMD, and its places in the batch are dealt out over the spare counters.
  std::uint32_t take_popular(key_batch& keys) {
    constexpr std::uint32_t size = count_tuning::cpu_batch;
    const std::uint32_t popular = keys[0] == keys[size / 2] ? keys[0] : keys[size - 1];
    if (popular != keys[1] && popular != keys[size / 4] && popular != keys[size / 2]) return 0;
    std::uint32_t taken = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t mask = keys[i] == popular ? UINT32_MAX : 0;
      taken -= mask;
      keys[i] = (keys[i] & ~mask) | ((bins_ + i % spare) & mask);
    }
    const std::uint32_t sum = bytes_[popular] + taken;
    bytes_[popular] = static_cast<std::uint8_t>(sum);
    if (sum >= carry) *next_carry_++ = popular;
    return taken;
  }

  std::uint8_t* bytes_ = nullptr;
  std::uint32_t* first_carry_ = nullptr;
  std::uint32_t* next_carry_ = nullptr;
  std::uint32_t bins_ = 0;
};

}  // namespace detail

template <class Samples, class Key>
void count_privatized(const cpu_executor& exec, const Samples& samples, Key key, count_span counts,
                      count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  const std::size_t copies = exec.copies_for(samples.size, counts.size());
  // Threads take pieces as they go, so that a slow core does not hold up the rest; none takes over twice its share.
  constexpr std::size_t least_piece = 16'384;  // taking one moves a cache line between cores
  const std::size_t fair_pieces = std::clamp<std::size_t>(samples.size / copies / least_piece, 1, 16);
  const std::size_t pieces = copies * fair_pieces;
  const std::size_t piece_samples = std::min(samples.size, count_tuning::chunk) / pieces + 2 * count_tuning::cpu_batch;
  const std::size_t stride = private_counters::words_for(counts.size(), 2 * fair_pieces * piece_samples);
  buffer<std::uint32_t> scratch(exec.context(), copies * stride);
  std::vector<private_counters> counted(copies);

  bool overwrite = !mode.accumulate;
  for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
    std::atomic<std::size_t> next_piece = 0;
    exec.run_tasks(copies, [&](std::size_t copy) {
      // A local, which stays in registers: a store to a byte could change anything that is in memory.
      private_counters counters(scratch.data() + copy * stride, counts.size());
      for (std::size_t taken = 0; taken < 2 * fair_pieces; ++taken) {
        const std::size_t piece = next_piece++;
        if (piece >= pieces) break;
        for_each_batch(chunk, piece, pieces, key, [&](std::size_t, key_batch& keys) { counters.add(keys); });
      }
      counted[copy] = counters;
    });
    exec.for_each_range(counts.size(), [&](index_range share) {
      counts.visit([&](auto* bins) {
        if (overwrite) std::fill_n(bins + share.first, share.size, 0);
        for (const private_counters& counters : counted) counters.merge_into(bins, share);
      });
    });
    overwrite = false;
  });
}

}  // namespace heddle
