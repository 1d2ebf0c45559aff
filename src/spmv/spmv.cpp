// The public entry of the unplanned products: checks, then the choice of strategy.
#include <heddle/scatter_strategy.hpp>
#include <heddle/spmv.hpp>

#include "spmv/strategies.hpp"

namespace heddle {
namespace {

bool works_by_row(spmv_strategy strategy) {
  using enum spmv_strategy;
  return strategy == segmented || strategy == thread_per_row || strategy == lanes_per_row || strategy == warp_per_row;
}

/// Checks the arguments, and returns a strategy that can serve them.
template <class T, class Matrix>
spmv_strategy prepare(const context& ctx, const Matrix& matrix, entry_order order, span<const T> x, span<T> y,
                      const spmv_options<T>& options) {
  detail::check_arrays(ctx, matrix, bytes_of("y", y));
  detail::check_operands(ctx, options.transpose ? matrix.columns : matrix.rows,
                         options.transpose ? matrix.rows : matrix.columns, x, y, options.alpha, options.beta);

  const spmv_strategy strategy =
      options.strategy == spmv_strategy::automatic
          ? choose_spmv_strategy(ctx.hardware(), order, matrix.values.size(), y.size(), sizeof(T))
          : options.strategy;
  const std::string_view label = name(strategy);
  if (!real<T> && (strategy != spmv_strategy::segmented || options.transpose)) {
    throw unsupported_error("a complex matrix has only the segmented strategy, without transposing");
  }
  if (works_by_row(strategy) && order == entry_order::scattered) {
    throw unsupported_error(label, " needs a CSR matrix that is not transposed");
  }
  if (strategy == spmv_strategy::serial && ctx.backend() != backend::cpu) {
    throw unsupported_error(label, " runs only on the CPU");
  }
  return strategy;
}

}  // namespace

spmv_strategy choose_spmv_strategy(const hardware& on, entry_order order, std::size_t entries, std::size_t y_size,
                                   std::size_t value_bytes) {
  if (order == entry_order::by_row) return spmv_strategy::segmented;
  // On a CPU, one thread that scatters in order is several times as fast as all of them sorting.
  if (on.backend == backend::cpu) return spmv_strategy::serial;
  return choose_scatter_strategy(on, entries, y_size, value_bytes) == scatter_strategy::sort
             ? spmv_strategy::sort
             : spmv_strategy::privatized;
}

template <real_or_complex T, sparse_offset Offset>
void spmv(const context& ctx, const csr_view<T, Offset>& matrix, array_ref<const T> x, array_ref<T> y,
          const spmv_options<std::type_identity_t<T>>& options) {
  const entry_order order = options.transpose ? entry_order::scattered : entry_order::by_row;
  const spmv_strategy strategy = prepare<T>(ctx, matrix, order, x, y, options);
  const scale_into<T> output{y.data(), options.alpha, options.beta};
  if (works_by_row(strategy)) {
    detail::multiply_by_row(ctx, strategy, matrix, x.data(), output);
  } else if constexpr (real<T>) {
    detail::multiply_scattered(ctx, strategy, matrix, options.transpose, x.data(), output);
  }
}

template <real T>
void spmv(const context& ctx, const coo_view<T>& matrix, array_ref<const T> x, array_ref<T> y,
          const spmv_options<std::type_identity_t<T>>& options) {
  const spmv_strategy strategy = prepare<T>(ctx, matrix, entry_order::scattered, x, y, options);
  detail::multiply_scattered(ctx, strategy, matrix, options.transpose, x.data(),
                             {y.data(), options.alpha, options.beta});
}

#define HEDDLE_INSTANTIATE(T, Offset)                                                                         \
  template void spmv<T, Offset>(const context&, const csr_view<T, Offset>&, array_ref<const T>, array_ref<T>, \
                                const spmv_options<T>&);
HEDDLE_FOR_ALL_CSR(HEDDLE_INSTANTIATE)
template void spmv<float>(const context&, const coo_view<float>&, array_ref<const float>, array_ref<float>,
                          const spmv_options<float>&);
template void spmv<double>(const context&, const coo_view<double>&, array_ref<const double>, array_ref<double>,
                           const spmv_options<double>&);

}  // namespace heddle
