#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/error.hpp>

namespace heddle {
namespace detail {

#if defined(__x86_64__) && !defined(__AVX2__)
// Without FMA, so that floating-point results do not depend on the machine.
template <class Task>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(Task& task, std::size_t index) {
  task(index);
}
#endif

/// Runs a copy of the task that is compiled for AVX2 where the CPU has it: plain x86-64 lacks vector products of ints.
template <class Task>
void run_vectorized(Task& task, std::size_t index) {
#if defined(__x86_64__) && !defined(__AVX2__)
  if (__builtin_cpu_supports("avx2")) {
    run_with_avx2(task, index);
    return;
  }
#endif
  task(index);
}

}  // namespace detail

class cpu_executor {
 public:
  explicit cpu_executor(heddle::context ctx) : context_(std::move(ctx)) {
    if (context_.backend() != backend::cpu) throw argument_error("cpu_executor needs a CPU context, not a CUDA one");
  }

  const heddle::context& context() const { return context_; }
  std::size_t threads() const { return static_cast<std::size_t>(context_.hardware().processors); }

  /// How many threads to give `items` cheap items. Waking one costs as much as waking the whole team.
  std::size_t threads_for(std::size_t items) const {
    return items < least_parallel_items ? 1 : std::min(items / least_items_per_thread, threads());
  }

  /// How many threads should have a private copy of the bins. A copy has to earn its clearing and merging, which also
  /// keeps scratch near the size of the job.
  std::size_t copies_for(std::size_t samples, std::size_t bins) const {
    return std::clamp<std::size_t>(2 * samples / bins, 1, threads_for(samples));
  }

  /// Calls `task(i)` for each i below `tasks`, in parallel. `task` must not throw.
  template <class Task>
  void run_tasks(std::size_t tasks, Task task) const {
    if (tasks == 1) {
      detail::run_vectorized(task, 0);
      // As opaque to the compiler as a parallel region: the task may have written `long long` through `long`.
      std::atomic_signal_fence(std::memory_order_seq_cst);
      return;
    }
    // Always the whole team: OpenMP ends and restarts threads when the size changes.
#pragma omp parallel for num_threads(context_.hardware().processors) schedule(static, 1)
    for (std::size_t i = 0; i < tasks; ++i) detail::run_vectorized(task, i);
  }

  /// Cuts [0, items) into a range per thread and calls `task(range)` on each.
  template <class Task>
  void for_each_range(std::size_t items, Task task) const {
    const std::size_t parts = threads_for(items);
    run_tasks(parts, [&](std::size_t part) { task(detail::even_share(items, part, parts)); });
  }

 private:
  static constexpr std::size_t least_parallel_items = 16384;
  static constexpr std::size_t least_items_per_thread = 1024;

  heddle::context context_;
};

}  // namespace heddle
