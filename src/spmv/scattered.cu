// The strategies that send each entry's product to its place in y: y = beta y, and then y += alpha a x, entry by entry.
#include <thrust/iterator/counting_iterator.h>

#include <heddle/primitives/scatter_reduce.hpp>
#include <heddle/primitives/semiring_spmv.hpp>

#include "spmv/row_finder.hpp"
#include "spmv/strategies.hpp"

namespace heddle::detail {
namespace {

/// `Rows` gives an entry's row by `[]`.
template <class T, class Rows>
struct scattered_entries {
  Rows rows;
  const std::int32_t* columns;
  const T* values;
  bool transpose;
  const T* x;
  scalar<T> alpha;

  HEDDLE_HOST_DEVICE std::int32_t place(std::int64_t entry) const { return transpose ? columns[entry] : rows[entry]; }

  HEDDLE_HOST_DEVICE T term(std::int64_t entry) const {
    return alpha.get() * (values[entry] * x[transpose ? rows[entry] : columns[entry]]);
  }
};

template <class Entries>
struct place_of {
  Entries entries;
  HEDDLE_HOST_DEVICE auto operator()(std::int64_t entry) const { return entries.place(entry); }
};

template <class Entries>
struct term_of {
  Entries entries;
  HEDDLE_HOST_DEVICE auto operator()(std::int64_t entry) const { return entries.term(entry); }
};

template <class T>
struct keep_beta_y {
  scale_into<T> output;
  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const { output.y[i] = output.kept(i); }
};

/// Every entry of a row, for the serial loop, which knows the row.
struct same_row {
  std::int32_t row;
  HEDDLE_HOST_DEVICE std::int32_t operator[](std::int64_t) const { return row; }
};

template <class T>
struct scatter_job {
  spmv_strategy strategy;
  const std::int32_t* columns;
  span<const T> values;
  bool transpose;
  const T* x;
  scalar<T> alpha;
  span<T> y;

  template <class Executor, class Rows>
  void in_parallel(const Executor& exec, Rows rows) const {
    using entries_type = scattered_entries<T, Rows>;
    const entries_type entries{rows, columns, values.data(), transpose, x, alpha};
    const auto all = samples(values.size(), thrust::counting_iterator<std::int64_t>(0));
    if (strategy == spmv_strategy::sort) {
      scatter_by_sort(exec, all, place_of<entries_type>{entries}, term_of<entries_type>{entries}, sum_of<T>(), y);
    } else {
      scatter_by_atomics(exec, all, place_of<entries_type>{entries}, term_of<entries_type>{entries}, sum_of<T>(), y);
    }
  }

  template <bool Transpose, class Rows>
  void serially(Rows rows, std::int64_t first, std::int64_t last) const {
    const scattered_entries<T, Rows> entries{rows, columns, values.data(), Transpose, x, alpha.get()};
    for (std::int64_t entry = first; entry < last; ++entry) y.data()[entries.place(entry)] += entries.term(entry);
  }
};

template <bool Transpose, class T>
void scatter_serially(scatter_job<T> job, const coo_view<T>& matrix) {
  job.template serially<Transpose>(matrix.row_indices.data(), 0, job.values.size());
}

template <bool Transpose, class T, class Offset>
void scatter_serially(scatter_job<T> job, const csr_view<T, Offset>& matrix) {
  const Offset* offsets = matrix.row_offsets.data();
  const auto rows = static_cast<std::int32_t>(matrix.rows);
  for (std::int32_t row = 0; row < rows; ++row) job.template serially<Transpose>(same_row{row}, offsets[row], offsets[row + 1]);
}

template <class Executor, class T>
void scatter_in_parallel(const Executor& exec, const scatter_job<T>& job, const coo_view<T>& matrix) {
  job.in_parallel(exec, matrix.row_indices.data());
}

template <class Executor, class T, class Offset>
void scatter_in_parallel(const Executor& exec, const scatter_job<T>& job, const csr_view<T, Offset>& matrix) {
  job.in_parallel(exec, row_finder<Offset>(exec, rows_of(matrix)).view());
}

}  // namespace

template <class T, class Matrix>
void multiply_scattered(const context& ctx, spmv_strategy strategy, const Matrix& matrix, bool transpose, const T* x,
                        const scale_into<T>& y) {
  const span<T> result(y.y, transpose ? matrix.columns : matrix.rows);
  const scatter_job<T> job{strategy, matrix.column_indices.data(), matrix.values, transpose, x, y.alpha, result};
  with_executor(ctx, [&](const auto& exec) {
    for_each_index(exec, result.size(), keep_beta_y<T>{y});
    if (strategy != spmv_strategy::serial && !matrix.values.empty()) scatter_in_parallel(exec, job, matrix);
  });
  if (strategy == spmv_strategy::serial) transpose ? scatter_serially<true>(job, matrix) : scatter_serially<false>(job, matrix);
}

#define HEDDLE_INSTANTIATE_FOR(T, ...) \
  template void multiply_scattered(const context&, spmv_strategy, const __VA_ARGS__&, bool, const T*, const scale_into<T>&);
#define HEDDLE_INSTANTIATE(T, Offset) HEDDLE_INSTANTIATE_FOR(T, csr_view<T, Offset>)
HEDDLE_FOR_REAL_CSR(HEDDLE_INSTANTIATE)
HEDDLE_INSTANTIATE_FOR(float, coo_view<float>)
HEDDLE_INSTANTIATE_FOR(double, coo_view<double>)

}  // namespace heddle::detail
