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

/// `bins` counters, and after them `spare_counters` whose values mean nothing.
class private_counters {
 public:
  static constexpr std::uint32_t spare_counters = 16;

  private_counters(std::uint32_t* counters, std::uint32_t bins) : counters_(counters), bins_(bins) {
    std::fill_n(counters_, bins_ + spare_counters, 0);
  }

  /// Increments of one counter wait for each other through memory. So a batch's popular key is counted with SIMD
  /// instead, and it and the dropped keys are dealt out over the spare counters.
  void add(span<std::uint32_t> keys) const {
    const std::uint32_t bins = bins_;
    const auto size = static_cast<std::uint32_t>(keys.size());
    const std::uint32_t popular = keys[0] == keys[size / 2] ? keys[0] : keys[size - 1];

    std::uint32_t popular_count = 0;
    std::uint32_t* const slots = keys.data();
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t key = slots[i];
      popular_count += key == popular ? 1 : 0;
      slots[i] = key == popular || key >= bins ? bins + i % spare_counters : key;
    }
    counters_[std::min(popular, bins)] += popular_count;
    if (popular_count == size) return;

    std::uint32_t* const counters = counters_;
    for (std::uint32_t i = 0; i < size; ++i) ++counters[slots[i]];
  }

 private:
  std::uint32_t* counters_;
  std::uint32_t bins_;
};

}  // namespace detail

template <class Samples, class Key>
void count_privatized(const cpu_executor& exec, const Samples& samples, Key key, count_span counts) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts)) return;
  // A copy of the bins has to earn its clearing and summing, which also keeps scratch below the size of the job.
  const std::size_t copies = std::clamp<std::size_t>(samples.size / counts.size(), 1, exec.threads_for(samples.size));
  const std::size_t stride = round_up(counts.size() + private_counters::spare_counters, 32);  // own cache lines
  buffer<std::uint32_t> scratch(exec.context(), copies * stride);
  clear(exec.context(), counts);

  for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
    exec.run_tasks(copies, [&](std::size_t copy) {
      const private_counters counters(scratch.data() + copy * stride, static_cast<std::uint32_t>(counts.size()));
      for_each_batch(chunk, even_share(chunk.size, copy, copies), key,
                     [&](std::size_t, span<std::uint32_t> keys) { counters.add(keys); });
    });
    exec.for_each_range(counts.size(), [&](index_range share) {
      counts.visit([&](auto* bins) {
        for (std::size_t copy = 0; copy < copies; ++copy) {
          const std::uint32_t* counters = scratch.data() + copy * stride;
          for (std::size_t bin = share.first; bin < share.last(); ++bin) bins[bin] += counters[bin];
        }
      });
    });
  });
}

}  // namespace heddle
