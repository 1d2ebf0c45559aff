// How a product reads one element of its operands, and how it writes C.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <heddle/dense.hpp>
#include <heddle/primitives/product_common.hpp>

namespace heddle::detail {

/// One element, modulo the width of `T` if that is an integer.
template <class T, class Matrix>
HEDDLE_HOST_DEVICE T element_at(const Matrix& matrix, std::size_t offset) {
  T value{};
  with_elements(matrix, [&](const auto* elements) { value = static_cast<T>(elements[offset]); });
  return value;
}

template <class T>
scalar<T> scalar_as(const any_scalar& factor) {
  if (factor.pointer != nullptr) return static_cast<const T*>(factor.pointer);
  T value;
  memcpy(&value, &factor.bits, sizeof(T));
  return value;
}

/// C = alpha sum + beta C
template <class T>
struct matrix_output {
  explicit matrix_output(const matmul_job& job)
      : shape(job.c), to{static_cast<T*>(job.output), scalar_as<T>(job.alpha), scalar_as<T>(job.beta)} {}

  HEDDLE_INLINE void operator()(std::size_t row, std::size_t column, T sum) const {
    to(shape.offset_of(row, column), sum);
  }

  matrix_shape shape;
  scale_into<T> to;
};

/// The same for integers of up to 32 bits.
struct narrow_output {
  explicit narrow_output(const matmul_job& job)
      : shape(job.c), bytes(job.c.type.bytes), data(job.output), alpha(job.alpha), beta(job.beta) {}

  template <class T>
  HEDDLE_HOST_DEVICE void update(std::size_t offset, std::uint32_t sum) const {
    const auto value_of = [](const any_scalar& factor) -> std::uint32_t {
      return factor.pointer != nullptr ? *static_cast<const T*>(factor.pointer) : static_cast<T>(factor.bits);
    };
    T& element = static_cast<T*>(data)[offset];
    element = static_cast<T>(value_of(alpha) * sum + (value_of(beta) == 0 ? 0 : value_of(beta) * element));
  }

  HEDDLE_HOST_DEVICE void operator()(std::size_t row, std::size_t column, std::uint32_t sum) const {
    const std::size_t offset = shape.offset_of(row, column);
    bytes == 4   ? update<std::uint32_t>(offset, sum)
    : bytes == 2 ? update<std::uint16_t>(offset, sum)
                 : update<std::uint8_t>(offset, sum);
  }

  matrix_shape shape;
  std::size_t bytes;
  void* data;
  any_scalar alpha;
  any_scalar beta;
};

}  // namespace heddle::detail
