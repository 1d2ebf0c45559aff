// The sizes that plans are tuned by, measured on an H100.
#pragma once

#include <cstddef>
#include <cstdint>

#ifndef TASK
#define TASK 2048
#endif
#ifndef CACHEKB
#define CACHEKB 160
#endif
#ifndef LF
#define LF 4
#endif
#ifndef LD
#define LD 2
#endif
namespace heddle::detail::plan_tuning {

/// Warps in the one block that each multiprocessor runs.
inline constexpr unsigned block_warps = 32;

/// A smaller matrix is bound by latency, not bytes. It is only streamed, which has the shortest chain of loads.
inline constexpr std::size_t large_entries = std::size_t{1} << 21;

/// Steps of the merge path in a warp's task. Longer tasks touch too many pages of x.
inline constexpr std::int64_t least_task_steps = 192;
inline constexpr std::int64_t most_task_steps = TASK;

/// A row up to this long, or half a task, is not split. A plan with no split rows needs no barrier.
inline constexpr std::int64_t unsplit_row_entries = 256;

/// A slice goes by diagonals if they are this full, and a matrix if such slices take this share of its work.
inline constexpr double least_diagonal_fill = 0.8;
inline constexpr double least_diagonal_share = 0.25;

/// Lines whose loads are in flight together.
template <class T>
inline constexpr int lines_per_step = sizeof(T) == 4 ? LF : LD;

/// x is cached if the columns that fit take this share of the gathers. The rest of the L1 array is left to loads in flight.
inline constexpr double least_cached_share = 0.2;
inline constexpr std::size_t most_cache_bytes = std::size_t{CACHEKB} * 1024;

}  // namespace heddle::detail::plan_tuning
