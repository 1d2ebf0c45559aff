// Each strategy returns the best order of a route's stops. They are compiled for float and double.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include <heddle/primitives/order_scoring.hpp>
#include <heddle/tsp.hpp>

#include "tsp/route.hpp"

namespace heddle::detail {

using stop_order = std::vector<std::int32_t>;

/// Thrown through a strategy, which frees its memory on the way.
struct cancellation {};

/// A slice of work that takes some milliseconds: for each processor, 2 to one of these powers.
inline std::uint64_t slice_for(const context& ctx, int gpu_bits, int cpu_bits) {
  return static_cast<std::uint64_t>(ctx.hardware().processors)
         << (ctx.backend() == backend::cuda ? gpu_bits : cpu_bits);
}

/// Reports work as it is done, if anyone listens.
class progress_meter {
 public:
  progress_meter(const context& ctx, const tsp_options& options, double total)
      : context_(ctx), report_(options.progress), total_(total) {}

  /// Calls `work(first, size)` on slices of [0, count), and reports after each.
  template <class Work>
  void in_slices(std::uint64_t count, std::uint64_t slice, Work work) {
    for (std::uint64_t first = 0; first < count; first += slice) {
      const std::uint64_t size = std::min(slice, count - first);
      work(first, size);
      if (!report_) continue;
      context_.synchronize();
      done_ += static_cast<double>(size);
      if (!report_(std::min(done_ / total_, 1.0))) throw cancellation();
    }
  }

 private:
  const context& context_;
  const std::function<bool(double)>& report_;
  double total_;
  double done_ = 0;
};

template <class Cost>
stop_order by_transform_reduce(const context& ctx, const route<Cost>& costs, const tsp_options& options);

template <class Cost>
stop_order by_exhaustive_search(const context& ctx, const route<Cost>& costs, const tsp_options& options,
                                best_by method);

template <class Cost>
stop_order by_held_karp(const context& ctx, const route<Cost>& costs, const tsp_options& options);

/// The natural logarithm of the bytes that Held-Karp needs, as they can be more than a double holds.
double log_held_karp_bytes(std::size_t stops, bool is_symmetric, std::size_t cost_bytes);

inline stop_order order_at(int stops, std::uint64_t index) {
  stop_order order;
  for (const int stop : permutations<>(stops)(index)) order.push_back(stop);
  return order;
}

}  // namespace heddle::detail
