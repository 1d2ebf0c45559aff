// Dense operands that are drawn on the GPU, and their judge.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>

#include <heddle/dense.hpp>
#include <heddle/primitives/for_each.hpp>

#include "datasets/dense.hpp"
#include "harness.hpp"

namespace heddle::bench {

template <class T>
struct draw_element {
  std::uint64_t seed;
  T* elements;

  __device__ void operator()(std::size_t i) const { elements[i] = datasets::dense_element<T>(seed, i); }
};

/// A warp sums one sampled element of the product again, with a plain loop.
template <class T>
struct check_element {
  strided_matrix<const T> a;
  strided_matrix<const T> b;
  strided_matrix<const T> c;
  int* mismatches;

  __device__ void operator()(std::size_t thread) const {
    using sum = datasets::plain_sum<T>;
    const std::size_t sample = thread / warp_size;
    const std::size_t row = sample == 0 ? c.rows - 1 : datasets::random_bits(8, sample) % c.rows;
    const std::size_t column = sample == 0 ? c.columns - 1 : datasets::random_bits(9, sample) % c.columns;
    sum total = 0;
#pragma unroll 16
    for (std::size_t k = lane_index(); k < a.columns; k += warp_size) total += sum(a(row, k)) * sum(b(k, column));
    for (int distance = 1; distance < 32; distance *= 2) total += __shfl_xor_sync(all_lanes, total, distance);
    if (static_cast<T>(total) != c(row, column)) *mismatches = 1;
  }
};

/// (m x k)(k x n). B and C are row-major.
template <class T>
struct product_job {
  product_job(std::size_t m, std::size_t k, std::size_t n, bool a_is_by_row = true)
      : a_elements(ctx, m * k),
        b_elements(ctx, k * n),
        c_elements(ctx, m * n),
        a(a_is_by_row ? row_major(a_elements, m, k) : column_major(a_elements, m, k)),
        b(row_major(b_elements, k, n)),
        c(row_major(c_elements, m, n)) {
    for_each_index(cuda_executor(ctx), m * k, draw_element<T>{1, a.data});
    for_each_index(cuda_executor(ctx), k * n, draw_element<T>{2, b.data});
  }

  double time(const std::function<void()>& run, stopwatch clock = stopwatch::device) {
    const auto agrees = [&] {
      auto mismatches = buffer<int>::zeros(ctx, 1);
      for_each_index(cuda_executor(ctx), (a.columns > 100'000 ? 64 : 4096) * warp_size,
                     check_element<T>{a, b, c, mismatches.data()});
      return mismatches.read(0) == 0;
    };
    return checked_time(ctx, run, {[&] { ctx.fill_bytes(c.data, 0x7f, c_elements.size_bytes()); }, agrees}, clock);
  }

  /// The limit: every operand's bytes, read once.
  double time_reading() const {
    return median_microseconds(ctx, [&] { read_once(ctx, {a_elements, b_elements, c_elements}); },
                               {.budget_seconds = 0.02});
  }

  context ctx = context::cuda();
  buffer<T> a_elements;
  buffer<T> b_elements;
  buffer<T> c_elements;
  strided_matrix<T> a;
  strided_matrix<T> b;
  strided_matrix<T> c;
};

}  // namespace heddle::bench
