// Atomic adds on the output, one per sample or one per run of equal keys. Threads fight over a popular bin's cache
// line.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle::detail {

template <class Samples, class Key>
void count_by_atomics(const cpu_executor& exec, const Samples& samples, Key key, count_span counts, count_mode mode,
                      bool merge) {
  if (!check_count(exec.context(), samples, counts, mode)) return;
  clear_unless_accumulating(exec.context(), counts, mode);
  const std::size_t parts = exec.threads_for(samples.size);
  exec.run_tasks(parts, [&](std::size_t part) {
    for_each_batch(samples, part, parts, key, [&](std::size_t, const key_batch& keys) {
      counts.visit([&](auto* bins) {
        for (std::size_t first = 0, last = 1; first < keys.size(); first = last++) {
          while (merge && last < keys.size() && keys[last] == keys[first]) ++last;
          if (keys[first] < counts.size())
            std::atomic_ref(bins[keys[first]]).fetch_add(last - first, std::memory_order_relaxed);
        }
      });
    });
  });
}

}  // namespace heddle::detail
