// Each thread counts its share of the input into counters of its own, and then sums a share of the bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle {
namespace detail {

/// A byte per bin, so that 65,536 bins nearly fit L1, and a 32-bit counter per bin for what overflows it.
class private_counters {
 public:
  /// Counters after the last bin, whose values mean nothing.
  static constexpr std::uint32_t spare = 16;

  /// Whole cache lines, so that no two threads share one.
  static std::size_t words_for(std::size_t bins) { return round_up(bins + spare + ceil_div(bins + spare, 4), 32); }

  private_counters(std::uint32_t* words, std::size_t bins)
      : wide_(words),
        narrow_(reinterpret_cast<std::uint8_t*>(words + bins + spare)),
        bins_(static_cast<std::uint32_t>(bins)) {}

  void clear() const { std::fill_n(wide_, words_for(bins_), 0); }
  std::uint32_t operator[](std::size_t bin) const { return wide_[bin] + narrow_[bin]; }

  void add(key_batch& keys) const {
    // Local copies: a store to a byte could change the members, for all that the compiler knows.
    const private_counters self = *this;
    for (std::uint32_t& key : keys) key = std::min(key, self.bins_);
    if (self.take_popular(keys) == keys.size()) return;
    for (std::size_t i = 0; i < keys.size(); i += 4) {
      for (std::size_t j = i; j < i + 4; ++j) {
        const std::uint32_t key = keys[j];
        if (++self.narrow_[key] == 0) [[unlikely]]
          self.wide_[key] += 256;
      }
    }
  }

 private:
  /// Increments of one counter wait for each other through memory. So if a key seems popular it is counted here, with
  /// SIMD, and its places in the batch are dealt out over the spare counters.
  std::uint32_t take_popular(key_batch& keys) const {
    constexpr std::uint32_t size = count_tuning::cpu_batch;
    const std::uint32_t popular = keys[0] == keys[size / 2] ? keys[0] : keys[size - 1];
    if (popular != keys[1] && popular != keys[size / 4] && popular != keys[size / 2]) return 0;
    std::uint32_t taken = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t mask = keys[i] == popular ? UINT32_MAX : 0;
      taken -= mask;
      keys[i] = (keys[i] & ~mask) | ((bins_ + i % spare) & mask);
    }
    wide_[popular] += taken;
    return taken;
  }

  std::uint32_t* wide_;
  std::uint8_t* narrow_;
  std::uint32_t bins_;
};

}  // namespace detail

template <class Samples, class Key>
void count_privatized(const cpu_executor& exec, const Samples& samples, Key key, count_span counts) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts)) return;
  // A copy of the bins has to earn its clearing and summing, which also keeps scratch below the size of the job.
  const std::size_t copies = std::clamp<std::size_t>(samples.size / counts.size(), 1, exec.threads_for(samples.size));
  const std::size_t stride = private_counters::words_for(counts.size());
  buffer<std::uint32_t> scratch(exec.context(), copies * stride);
  const auto counters_of = [&](std::size_t copy) {
    return private_counters(scratch.data() + copy * stride, counts.size());
  };
  clear(exec.context(), counts);

  for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
    exec.run_tasks(copies, [&](std::size_t copy) {
      const private_counters counters = counters_of(copy);
      counters.clear();
      for_each_batch(chunk, copy, copies, key, [&](std::size_t, key_batch& keys) { counters.add(keys); });
    });
    exec.for_each_range(counts.size(), [&](index_range share) {
      counts.visit([&](auto* bins) {
        for (std::size_t copy = 0; copy < copies; ++copy) {
          const private_counters counters = counters_of(copy);
          for (std::size_t bin = share.first; bin < share.last(); ++bin) bins[bin] += counters[bin];
        }
      });
    });
  });
}

}  // namespace heddle
