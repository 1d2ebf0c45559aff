// The strategies that reduce each row where it lies.
#include <algorithm>
#include <bit>

#include <heddle/primitives/semiring_spmv.hpp>

#include "spmv/strategies.hpp"

namespace heddle::detail {
namespace {

/// As BLAS and NumPy multiply. `complex` itself branches to rescue infinities, which would make each load wait for the
/// last.
struct times {
  template <class T>
  HEDDLE_HOST_DEVICE T operator()(const T& a, const T& b) const {
    if constexpr (real<T>) {
      return a * b;
    } else {
      return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    }
  }
};

unsigned lanes_for(spmv_strategy strategy, std::size_t rows, std::size_t entries) {
  constexpr std::size_t entries_per_lane = 4;
  if (strategy == spmv_strategy::thread_per_row) return 1;
  if (strategy == spmv_strategy::warp_per_row) return 32;
  return std::clamp<std::size_t>(std::bit_floor(entries / std::max<std::size_t>(rows, 1) / entries_per_lane), 2, 16);
}

}  // namespace

template <class T, class Offset>
void multiply_by_row(const context& ctx, spmv_strategy strategy, const csr_view<T, Offset>& matrix, const T* x,
                     const scale_into<T>& y) {
  const auto entries = samples(matrix.values, matrix.column_indices);
  const entry_product product{x, times()};
  with_executor(ctx, [&](const auto& exec) {
    if (strategy == spmv_strategy::segmented) {
      segmented_reduce(exec, rows_of(matrix), entries, product, sum_of<T>(), y);
    } else if constexpr (real<T>) {
      const unsigned lanes = lanes_for(strategy, matrix.rows, matrix.values.size());
      segmented_reduce_by_lanes(exec, rows_of(matrix), lanes, entries, product, sum_of<T>(), y);
    }
  });
}

#define HEDDLE_INSTANTIATE(T, Offset)                                                                \
  template void multiply_by_row(const context&, spmv_strategy, const csr_view<T, Offset>&, const T*, \
                                const scale_into<T>&);
HEDDLE_FOR_ALL_CSR(HEDDLE_INSTANTIATE)

}  // namespace heddle::detail
