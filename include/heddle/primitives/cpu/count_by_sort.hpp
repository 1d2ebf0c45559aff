// Packs the keys, sorts them, and reads each bin's count off the sorted array.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle {
namespace detail {

/// Dropped samples join the last bin, and are taken off its count here.
template <class Samples, class Key, class Packed>
void pack_keys(const cpu_executor& exec, const Samples& samples, const Key& key, Packed* packed, count_span counts) {
  const auto last_bin = static_cast<std::uint32_t>(counts.size() - 1);
  const std::size_t parts = exec.threads_for(samples.size);
  exec.run_tasks(parts, [&](std::size_t part) {
    std::uint32_t dropped = 0;
    for_each_batch(samples, part, parts, key, [&](std::size_t first, const key_batch& keys) {
      std::ranges::transform(keys, packed + first,
                             [=](auto bin) { return static_cast<Packed>(std::min(bin, last_bin)); });
      dropped += std::ranges::count_if(keys, [=](auto bin) { return bin > last_bin; });
    });
    counts.visit([&](auto* bins) { std::atomic_ref(bins[last_bin]).fetch_sub(dropped, std::memory_order_relaxed); });
  });
}

}  // namespace detail

template <class Samples, class Key>
void count_by_sort(const cpu_executor& exec, const Samples& samples, Key key, count_span counts, count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  clear_unless_accumulating(exec.context(), counts, mode);
  with_sort_key(counts.size(), [&]<class Packed>(Packed) {
    for_each_chunk(samples, count_tuning::sort_chunk, [&](const Samples& chunk) {
      buffer<Packed> keys(exec.context(), round_up(chunk.size, count_tuning::cpu_batch));
      pack_keys(exec, chunk, key, keys.data(), counts);
      add_sorted_runs(exec.context(), as_span(keys), counts);
    });
  });
}

}  // namespace heddle
