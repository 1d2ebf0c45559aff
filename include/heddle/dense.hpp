// Dense products: y = alpha A x + beta y, and C = alpha A B + beta C.
//
// Matrices are `mdspan`s or `strided_matrix`es, in any layout. Where beta is 0 the output is not read. Integer results
// are exact modulo the width of the output's type. On the CUDA back end a product enqueues its work and returns.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/scalar.hpp>
#include <heddle/strategy.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle {

enum class matvec_strategy : std::uint8_t { segmented, thread_per_row, tiled, blas, automatic };

template <>
inline constexpr auto strategies<matvec_strategy> = std::to_array<strategy_info<matvec_strategy>>({
    {matvec_strategy::segmented, "segmented", "the plain composition: CUB or Thrust reduces each row"},
    {matvec_strategy::thread_per_row, "thread_per_row", "a thread sums each row, with x in shared memory"},
    {matvec_strategy::tiled, "tiled", "coalesced loads, x in registers, and several rows a thread"},
    {matvec_strategy::blas, "blas", "cuBLAS, for reals"},
    {matvec_strategy::automatic, "automatic", "tiled, or blas for a large column-major matrix of long sides"},
});

template <class T>
struct matvec_options {
  scalar<T> alpha = 1;
  scalar<T> beta = 0;
  bool transpose = false;  ///< Multiply by A transposed.
  matvec_strategy strategy = matvec_strategy::automatic;
};

namespace detail {
template <class T>
void matvec(const context& ctx, any_matrix a, span<const T> x, span<T> y, const matvec_options<T>& options);
}

/// A, x and y are all float, all double or all int32.
template <contiguous Y, class T = element_of<Y>>
  requires std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::int32_t>
void matvec(const context& ctx, const any_matrix& a, array_ref<const T> x, Y&& y,
            const matvec_options<std::type_identity_t<T>>& options = {}) {
  detail::matvec<T>(ctx, a, x, as_span(y), options);
}

/// What `automatic` runs, for A after any transposing. It may load cuBLAS, to see whether it is there.
matvec_strategy choose_matvec_strategy(const hardware& on, const any_matrix& a);

enum class matmul_strategy : std::uint8_t { element_per_thread, tiled, split_k, split_k_atomic, blas, automatic };

template <>
inline constexpr auto strategies<matmul_strategy> = std::to_array<strategy_info<matmul_strategy>>({
    {matmul_strategy::element_per_thread, "element_per_thread", "a thread sums each element of C"},
    {matmul_strategy::tiled, "tiled", "a block multiplies tiles, whose edges it fills with zeros"},
    {matmul_strategy::split_k, "split_k", "tiled, with the inner dimension shared out and then reduced"},
    {matmul_strategy::split_k_atomic, "split_k_atomic", "the same, with the shares added by atomics", false},
    {matmul_strategy::blas, "blas", "cuBLAS; integers are built from its products of bytes"},
    {matmul_strategy::automatic, "automatic", "chosen from the shapes, the types and the hardware"},
});

template <class T>
struct matmul_options {
  scalar<T> alpha = 1;
  scalar<T> beta = 0;
  bool transpose_a = false;
  bool transpose_b = false;
  matmul_strategy strategy = matmul_strategy::automatic;
};

namespace detail {

/// A `scalar` of a run-time type.
struct any_scalar {
  template <class T>
  explicit any_scalar(scalar<T> from) : pointer(from.pointer()), size(sizeof(T)) {
    if (pointer != nullptr) return;
    const T value = from.get();
    __builtin_memcpy(&bits, &value, sizeof(T));
  }

  named_bytes bytes(std::string_view name) const { return {name, pointer, pointer != nullptr ? size : 0}; }

  const void* pointer;
  std::size_t size;
  std::uint64_t bits = 0;
};

/// C = alpha A B + beta C, with any transposing done.
struct matmul_job {
  any_matrix a;
  any_matrix b;
  any_matrix c;
  void* output;  ///< C's elements.
  any_scalar alpha;
  any_scalar beta;
};

inline any_matrix transposed_if(bool condition, const any_matrix& matrix) {
  return condition ? any_matrix(matrix.data, matrix.type, matrix.transposed()) : matrix;
}

void matmul(const context& ctx, const matmul_job& job, matmul_strategy strategy);

}  // namespace detail

/// All three are float, or all are double, or each is an integer type of its own.
template <number T>
  requires(!std::is_const_v<T> && !std::same_as<T, bool>)
void matmul(const context& ctx, const any_matrix& a, const any_matrix& b, strided_matrix<T> c,
            const matmul_options<std::type_identity_t<T>>& options = {}) {
  using namespace detail;
  detail::matmul(ctx,
                 {transposed_if(options.transpose_a, a), transposed_if(options.transpose_b, b), c, c.data,
                  any_scalar(options.alpha), any_scalar(options.beta)},
                 options.strategy);
}

template <class T, class Extents, class Layout>
void matmul(const context& ctx, const any_matrix& a, const any_matrix& b, cuda::std::mdspan<T, Extents, Layout> c,
            const matmul_options<std::type_identity_t<T>>& options = {}) {
  matmul(ctx, a, b, strided_matrix<T>(c), options);
}

/// What `automatic` runs. It may load cuBLAS, to see whether it is there.
matmul_strategy choose_matmul_strategy(const hardware& on, const any_matrix& a, const any_matrix& b,
                                       const any_matrix& c);

}  // namespace heddle
