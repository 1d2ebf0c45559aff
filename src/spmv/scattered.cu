// The strategies that send each entry's product to its place in y: y = beta y, and then y += alpha a x, entry by entry.
#include <heddle/primitives/scatter_reduce.hpp>
#include <heddle/primitives/semiring_spmv.hpp>

#include "spmv/row_finder.hpp"
#include "spmv/strategies.hpp"

#ifdef __CUDACC__
#include "spmv/row_walker.cuh"
#endif

namespace heddle::detail {

template <class Offset>
struct walked_rows;

namespace {

// A sample is an entry: its place in y, its place in x, and its value.

struct place_in_y {
  template <class T>
  HEDDLE_HOST_DEVICE std::int32_t operator()(std::int32_t place, std::int32_t, T) const {
    return place;
  }
};

template <class T>
struct scaled_term {
  const T* x;
  scalar<T> alpha;

  HEDDLE_HOST_DEVICE T operator()(std::int32_t, std::int32_t place, T value) const {
    return alpha.get() * (value * x[place]);
  }
};

template <class T>
struct beta_y {
  scale_into<T> output;

  HEDDLE_HOST_DEVICE T operator()(std::size_t i) const { return output.kept(i); }
};

template <class T>
struct scatter_job {
  spmv_strategy strategy;
  bool transpose;
  span<const T> values;
  scaled_term<T> term;
  beta_y<T> start;
  span<T> y;

  /// Calls `use` on the samples of A, or of its transpose.
  template <class Rows, class Use>
  void with_entries(Rows rows, const std::int32_t* columns, Use use) const {
    if (transpose) {
      use(samples(values.size(), columns, rows, values.data()));
    } else {
      use(samples(values.size(), rows, columns, values.data()));
    }
  }

  /// The strategies that go through the entries once.
  template <class Executor, class Rows>
  void in_one_pass(const Executor& exec, Rows rows, const std::int32_t* columns) const {
    with_entries(rows, columns, [&](const auto& entries) {
      if (strategy == spmv_strategy::privatized) {
        scatter_privatized(exec, entries, place_in_y(), term, sum_of<T>(), y, start);
      } else {
        scatter_by_atomics(exec, entries, place_in_y(), term, sum_of<T>(), y, start);
      }
    });
  }

  template <class Executor, class Rows>
  void by_sort(const Executor& exec, Rows rows, const std::int32_t* columns) const {
    with_entries(rows, columns, [&](const auto& entries) {
      scatter_by_sort(exec, entries, place_in_y(), term, sum_of<T>(), y, start);
    });
  }

  template <class Executor>
  void run(const Executor& exec, const coo_view<T>& matrix) const {
    if (strategy == spmv_strategy::sort) {
      by_sort(exec, matrix.row_indices.data(), matrix.column_indices.data());
    } else {
      in_one_pass(exec, matrix.row_indices.data(), matrix.column_indices.data());
    }
  }

  template <class Executor, class Offset>
  void run(const Executor& exec, const csr_view<T, Offset>& matrix) const {
    if (strategy == spmv_strategy::sort) {
      by_sort(exec, row_finder<Offset>(exec, rows_of(matrix)).view(), matrix.column_indices.data());
    } else if constexpr (std::is_same_v<Executor, cpu_executor>) {
      in_one_pass(exec, row_finder<Offset>(exec, rows_of(matrix)).view(), matrix.column_indices.data());
    } else {
      in_one_pass(exec, walked_rows<Offset>{matrix.row_offsets.data(), static_cast<std::int32_t>(matrix.rows)},
                  matrix.column_indices.data());
    }
  }
};

/// Calls `visit(row, column, value)` on each entry in turn.
template <class T, class Visitor>
void for_each_entry(coo_view<T> matrix, Visitor visit) {
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    visit(matrix.row_indices[i], matrix.column_indices[i], matrix.values[i]);
  }
}

template <class T, class Offset, class Visitor>
void for_each_entry(csr_view<T, Offset> matrix, Visitor visit) {
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t last = matrix.row_offsets[row + 1];
    for (std::int64_t i = matrix.row_offsets[row]; i < last; ++i) {
      visit(row, matrix.column_indices[i], matrix.values[i]);
    }
  }
}

/// The arrays do not overlap, and saying so lets a transposed product keep alpha x[row] in a register.
template <class T, class Matrix>
[[gnu::noinline]] void scatter_serially(const Matrix& matrix, bool transpose, T alpha, const T* __restrict x,
                                        T* __restrict y) {
  if (transpose) {
    for_each_entry(matrix,
                   [=](std::size_t row, std::size_t column, T value) { y[column] += value * (alpha * x[row]); });
  } else {
    for_each_entry(matrix,
                   [=](std::size_t row, std::size_t column, T value) { y[row] += value * (alpha * x[column]); });
  }
}

}  // namespace

template <class T, class Matrix>
void multiply_scattered(const context& ctx, spmv_strategy strategy, const Matrix& matrix, bool transpose, const T* x,
                        const scale_into<T>& y) {
  const span<T> result(y.y, transpose ? matrix.columns : matrix.rows);
  if (strategy == spmv_strategy::serial) {
    const scale_into<T> output{y.y, y.alpha.get(), y.beta.get()};
    const T alpha = output.alpha.get();
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = output.kept(i);
    scatter_serially(matrix, transpose, alpha, x, y.y);
  } else {
    const scatter_job<T> job{strategy, transpose, matrix.values, {x, y.alpha}, {y}, result};
    with_executor(ctx, [&](const auto& exec) { job.run(exec, matrix); });
  }
}

#define HEDDLE_INSTANTIATE_FOR(T, ...)                                                                \
  template void multiply_scattered(const context&, spmv_strategy, const __VA_ARGS__&, bool, const T*, \
                                   const scale_into<T>&);
#define HEDDLE_INSTANTIATE(T, Offset) HEDDLE_INSTANTIATE_FOR(T, csr_view<T, Offset>)
HEDDLE_FOR_REAL_CSR(HEDDLE_INSTANTIATE)
HEDDLE_INSTANTIATE_FOR(float, coo_view<float>)
HEDDLE_INSTANTIATE_FOR(double, coo_view<double>)

}  // namespace heddle::detail
