// The CSR product over any semiring, with any epilogue: a segmented reduce of products that are computed on demand.
#pragma once

#include <cstdint>

#include <heddle/primitives/segmented_reduce.hpp>
#include <heddle/scalar.hpp>
#include <heddle/sparse.hpp>

namespace heddle {

/// `multiply(entry, x[column])` gives the terms that `add` reduces.
template <class Add, class Multiply>
struct semiring {
  Add add;
  Multiply multiply;
};

template <class Add, class Multiply>
semiring(Add, Multiply) -> semiring<Add, Multiply>;

template <class T>
constexpr auto plus_times() {
  return semiring{sum_of<T>(), cuda::std::multiplies<>()};
}

/// A sum in which the identity of the minimum stays itself, so that it can mean "no path" among integers too.
template <class T>
struct path_sum {
  T no_path = minimum_of<T>().identity;

  HEDDLE_HOST_DEVICE T operator()(T a, T b) const { return a == no_path || b == no_path ? no_path : a + b; }
};

/// Shortest paths.
template <class T>
constexpr auto min_plus() {
  return semiring{minimum_of<T>(), path_sum<T>()};
}

/// Reachability. Anything but zero is true.
constexpr auto or_and() {
  return semiring{reduction{false, cuda::std::logical_or<>()}, cuda::std::logical_and<>()};
}

namespace detail {

template <class X, class Multiply>
struct entry_product {
  const X* x;
  Multiply multiply;

  HEDDLE_CALLS_EITHER_SIDE
  template <class Value>
  HEDDLE_HOST_DEVICE auto operator()(const Value& value, std::int32_t column) const {
    return multiply(value, x[column]);
  }
};

template <class X, class Multiply>
entry_product(const X*, Multiply) -> entry_product<X, Multiply>;

template <class Offset>
segment_list<Offset> rows_of(const csr_pattern<Offset>& matrix) {
  return segments(matrix.row_offsets, matrix.column_indices.size());
}

}  // namespace detail

/// Calls `epilogue(row, result)` once for each row; `store_to{y}` and `scale_into{y, alpha, beta}` are epilogues. What
/// it writes must not overlap x.
template <class Executor, class T, class Offset, contiguous X, class Semiring, class Epilogue>
void semiring_spmv(const Executor& exec, const csr_view<T, Offset>& matrix, const X& x, Semiring ring,
                   Epilogue epilogue) {
  const auto vector = as_span(x);
  const named_bytes output = detail::bytes_written(epilogue, matrix.rows);
  detail::check_arrays(exec.context(), matrix, output);
  detail::check_vectors(matrix.rows, matrix.columns, vector.size(), matrix.rows);
  check_memory(exec.context(), {bytes_of("x", vector)}, {output});
  segmented_reduce(exec, detail::rows_of(matrix), samples(matrix.values, matrix.column_indices),
                   detail::entry_product{vector.data(), ring.multiply}, ring.add, epilogue);
}

}  // namespace heddle
