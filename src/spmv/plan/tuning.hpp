// The sizes that plans are tuned by, measured on an H100.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail::plan_tuning {

/// Warps in the one block that each multiprocessor runs.
inline constexpr unsigned block_warps = 32;

/// A smaller matrix is bound by latency, not bytes. It is only streamed, which has the shortest chain of loads.
inline constexpr std::size_t large_entries = std::size_t{1} << 21;

/// Entries in a warp's task. Longer tasks touch too many pages of x, and leave warps idle at the end.
inline constexpr std::int64_t least_task_entries = 192;
inline constexpr std::int64_t most_task_entries = 2048;
inline constexpr std::int64_t last_task_entries = 512;

/// Where each multiprocessor has this many tasks, it takes 2^`run_bits` neighbours at a time, whose gathers share L1.
inline constexpr unsigned least_tasks_for_runs = 64;
inline constexpr unsigned run_bits = 3;

/// Tasks start on a multiple of this many records, so that a tile takes whole bursts of memory.
inline constexpr int task_alignment = 4;

/// A row longer than this, or than a third of a task, gets tasks of its own.
inline constexpr std::int64_t longest_short_row = 256;

/// In a small matrix, a split row with up to this many pieces is joined within one block.
inline constexpr int most_pieces_in_block = 64;

/// A slice goes by diagonals if they are this full, and a matrix if such slices take this share of its work.
inline constexpr double least_diagonal_fill = 0.8;
inline constexpr double least_diagonal_share = 0.25;

/// Lines whose loads are in flight together.
template <class T>
inline constexpr int lines_per_step = sizeof(T) == 4 ? 4 : 2;

/// x is cached if the columns that fit take this share of the gathers.
inline constexpr double least_cached_share = 0.2;

/// Shared memory comes out of L1, which needs the rest for loads in flight.
inline constexpr std::size_t most_shared_bytes = std::size_t{160} * 1024;

}  // namespace heddle::detail::plan_tuning
