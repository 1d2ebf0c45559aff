// The sizes that the counting primitives are tuned by. Plain C++, so that the choice of strategy can read them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace heddle::detail::count_tuning {

/// Samples per launch or parallel region. It keeps indices and private counts in 32 bits.
inline constexpr std::size_t chunk = std::size_t{1} << 31;

/// Samples per sort, which bounds its scratch.
inline constexpr std::size_t sort_chunk = std::size_t{1} << 26;

/// A strategy that would read the input more often than this refuses.
inline constexpr std::size_t max_passes = 256;

/// Threads in a block that counts in shared memory; one such block fills a multiprocessor.
inline constexpr unsigned block_threads = 1024;

/// Threads in a block that only streams keys.
inline constexpr unsigned stream_threads = 256;

/// Consecutive samples per thread and step: 32 bytes in flight per thread keep memory busy.
constexpr int batch_size(std::size_t bytes_per_sample) {
  return static_cast<int>(std::clamp<std::size_t>(std::bit_floor(32 / bytes_per_sample), 2, 16));
}

/// The same where a column computes its items, which have to repay each step's set-up.
inline constexpr int computed_batch = 16;

/// Keys per step on the CPU: they stay in L1 between being computed, with SIMD, and being counted.
inline constexpr std::size_t cpu_batch = 64;
inline constexpr std::size_t cpu_prefetch_bytes = 1024;

}  // namespace heddle::detail::count_tuning
