// What `tile_product` shares on both back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/detail/divider.hpp>
#include <heddle/primitives/reduce_rows.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle {

enum class inner_split : std::uint8_t {
  none,
  by_reduction,
  by_atomics,  ///< Sums of floats then vary from run to run.
};

namespace detail {

inline void check_inner(const matrix_shape& a, const matrix_shape& b) {
  if (a.columns != b.rows) {
    throw argument_error("cannot multiply a ", a.rows, " x ", a.columns, " matrix by a ", b.rows, " x ", b.columns,
                         " one");
  }
}

/// Says whether there is anything to write.
template <class A, class B>
bool check_product(const context& ctx, const A& a, const B& b) {
  check_inner(a, b);
  const auto check_type = []<class Matrix>([[maybe_unused]] const Matrix& input) {
    if constexpr (std::is_same_v<Matrix, any_matrix>) {
      if (!input.type.is_integer())
        throw argument_error("an any_matrix must hold integers here, not ", name(input.type));
    }
  };
  check_type(a);
  check_type(b);
  check_memory(ctx, {a.bytes("A"), b.bytes("B")});
  return a.rows != 0 && b.columns != 0;
}

/// Calls `visit` with a pointer to the elements.
HEDDLE_CALLS_EITHER_SIDE
template <class T, class Visitor>
HEDDLE_INLINE void with_elements(const strided_matrix<T>& matrix, Visitor visit) {
  visit(matrix.data);
}

/// Integers of a run-time type cost a branch for many elements, not a kernel for each pair of types.
HEDDLE_CALLS_EITHER_SIDE
template <class Visitor>
HEDDLE_INLINE void with_elements(const any_matrix& matrix, Visitor visit) {
  const void* const data = matrix.data;
  const bool is_signed = matrix.type.kind == number_kind::signed_integer;
  if (matrix.type.bytes == 1) {
    is_signed ? visit(static_cast<const std::int8_t*>(data)) : visit(static_cast<const std::uint8_t*>(data));
  } else if (matrix.type.bytes == 2) {
    is_signed ? visit(static_cast<const std::int16_t*>(data)) : visit(static_cast<const std::uint16_t*>(data));
  } else if (matrix.type.bytes == 4) {
    is_signed ? visit(static_cast<const std::int32_t*>(data)) : visit(static_cast<const std::uint32_t*>(data));
  } else {
    visit(static_cast<const std::uint64_t*>(data));
  }
}

/// Takes the elements of a product by their row-major index.
template <class Output>
struct by_flat_index {
  divider<std::uint64_t> columns;
  Output output;

  HEDDLE_CALLS_EITHER_SIDE
  template <class T>
  HEDDLE_HOST_DEVICE void operator()(std::size_t index, const T& sum) const {
    const auto [row, column] = columns(index);
    output(row, column, sum);
  }
};

/// The sums of the shares of the inner dimension: a matrix for each share, or one that all add to.
template <class T>
class split_sums {
 public:
  split_sums(const context& ctx, inner_split split, std::size_t shares, std::size_t rows, std::size_t columns)
      : copies_(shares == 1                        ? 0
                : split == inner_split::by_atomics ? 1
                                                   : shares),
        columns_(columns),
        sums_(ctx, copies_ * rows * columns) {
    if (is_atomic()) ctx.fill_bytes(sums_.data(), 0, sums_.size_bytes());
  }

  /// Null if there is one share.
  T* data() { return sums_.data(); }
  bool is_atomic() const { return copies_ == 1; }

  template <class Executor, class Output>
  void finish(const Executor& exec, Output output) const {
    if (copies_ != 0)
      reduce_splits<T>(exec, column_major(sums_, sums_.size() / copies_, copies_), sum_of<T>(),
                       by_flat_index<Output>{divider<std::uint64_t>(columns_), output});
  }

 private:
  std::size_t copies_;
  std::size_t columns_;
  buffer<T> sums_;
};

}  // namespace detail
}  // namespace heddle
