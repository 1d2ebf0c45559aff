// One atomic add on the output per sample. Threads fight over the cache line of a popular bin.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>

namespace heddle {

template <class Samples, class Key>
void count_by_global_atomics(const cpu_executor& exec, const Samples& samples, Key key, count_span counts,
                             count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  clear_unless_accumulating(exec.context(), counts, mode);
  const std::size_t parts = exec.threads_for(samples.size);
  exec.run_tasks(parts, [&](std::size_t part) {
    for_each_batch(samples, part, parts, key, [&](std::size_t, const key_batch& keys) {
      counts.visit([&](auto* bins) {
        for (const std::uint32_t bin : keys) {
          if (bin < counts.size()) std::atomic_ref(bins[bin]).fetch_add(1, std::memory_order_relaxed);
        }
      });
    });
  });
}

}  // namespace heddle
