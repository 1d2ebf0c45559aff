// Products by cuBLAS. It has none of wide integers, so those are built from its products of bytes.
//
// An integer is written in base 256 with digits from -128 to 127, and each digit gets a plane of the matrix. The planes
// of A lie side by side in rising order and those of B in falling order, so all pairs of digits that have the same
// weight make one product, over a longer inner dimension.
#include <algorithm>
#include <cstdint>

#include <heddle/primitives/for_each.hpp>

#include "core/block_cache.hpp"
#include "dense/cublas.hpp"
#include "dense/operands.hpp"
#include "dense/products.hpp"

namespace heddle::detail {
namespace {

/// A panel of C is at most this on a side, which bounds the scratch.
constexpr std::size_t panel_side = 4096;
constexpr std::size_t alignment = 16;
constexpr int split_side = 64;
constexpr int split_threads = 256;

/// Only the digits below the output's width matter. A top digit may have a carry.
int digits_of(element_type type, element_type output) {
  return static_cast<int>(std::min(type == element_type_of<std::int8_t> ? 1 : type.bytes + 1, output.bytes));
}

/// A run of `depth` digits for each of the rows and planes, padded with zeros.
struct planes {
  std::int8_t* digits;
  std::size_t rows;
  std::size_t depth;
  int count;
  bool is_falling;

  any_matrix view(int first, int how_many) const {
    return {digits + first * depth, element_type_of<std::int8_t>, {rows, how_many * depth, count * depth, 1}};
  }
};

/// A block turns a square, so that reads follow the matrix's layout and writes follow the planes'.
template <class Sum>
__global__ void __launch_bounds__(split_threads) split_kernel(any_matrix matrix, planes to) {
  __shared__ Sum square[split_side][split_side + 1];
  constexpr Sum bias = static_cast<Sum>(0x8080'8080'8080'8080);
  const std::size_t first_row = std::size_t{blockIdx.y} * split_side;
  const std::size_t first_column = std::size_t{blockIdx.x} * split_side;
  const bool by_row = matrix.runs_by_row();
  Sum loaded[split_side * split_side / split_threads];
  const auto for_each_place = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < split_side * split_side / split_threads; ++i) {
      const unsigned outer = i * (split_threads / split_side) + threadIdx.x / split_side;
      visit(loaded[i], by_row ? outer : threadIdx.x % split_side, by_row ? threadIdx.x % split_side : outer);
    }
  };
  with_elements(matrix, [&](const auto* elements) {
    for_each_place([&](Sum& value, unsigned i, unsigned j) {
      const bool is_inside = first_row + i < matrix.rows && first_column + j < matrix.columns;
      value = is_inside ? static_cast<Sum>(elements[matrix.offset_of(first_row + i, first_column + j)]) : 0;
    });
  });
  for_each_place([&](Sum value, unsigned i, unsigned j) { square[i][j] = (value + bias) ^ bias; });
  __syncthreads();

  // A thread writes 16 digits of one row to each plane.
  const unsigned i = threadIdx.x / 4;
  const unsigned j = threadIdx.x % 4 * 16;
  if (first_row + i >= to.rows || first_column + j >= to.depth) return;
  Sum values[16];
#pragma unroll
  for (int d = 0; d < 16; ++d) values[d] = square[i][j + d];
#pragma unroll
  for (int digit = 0; digit < static_cast<int>(sizeof(Sum)); ++digit) {
    if (digit >= to.count) break;
    std::uint32_t words[4] = {};
#pragma unroll
    for (int d = 0; d < 16; ++d)
      words[d / 4] |= static_cast<std::uint32_t>(values[d] >> 8 * digit & 0xff) << 8 * (d % 4);
    const std::size_t plane = (first_row + i) * to.count + (to.is_falling ? to.count - 1 - digit : digit);
    *reinterpret_cast<uint4*>(to.digits + plane * to.depth + first_column + j) = {words[0], words[1], words[2],
                                                                                  words[3]};
  }
}

any_matrix part_of(const any_matrix& matrix, index_range rows, index_range columns) {
  return {static_cast<const std::byte*>(matrix.data) + matrix.offset_of(rows.first, columns.first) * matrix.type.bytes,
          matrix.type,
          {rows.size, columns.size, matrix.row_stride, matrix.column_stride}};
}

/// Adds up the products of each weight, for a panel of C.
template <class Sum, class Output>
__global__ void __launch_bounds__(split_threads)
    join_kernel(const std::int32_t* products, int weights, std::size_t pitch, std::size_t plane, index_range rows,
                index_range columns, Output output) {
  const std::size_t first = (std::size_t{blockIdx.x} * split_threads + threadIdx.x) * 4;
  if (first >= columns.size) return;
  Sum sums[4] = {};
#pragma unroll
  for (int weight = 0; weight < static_cast<int>(sizeof(Sum)); ++weight) {
    const int4 terms =
        weight < weights ? __ldcs(reinterpret_cast<const int4*>(products + weight * plane + blockIdx.y * pitch + first))
                         : int4{};
    const std::int32_t all[] = {terms.x, terms.y, terms.z, terms.w};
#pragma unroll
    for (int j = 0; j < 4; ++j) sums[j] += static_cast<Sum>(all[j]) << 8 * weight;
  }
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    if (first + j < columns.size) output(rows.first + blockIdx.y, columns.first + first + j, sums[j]);
  }
}

/// Calls `visit` on equal pieces of [0, size), of at most about `most`; on one empty piece if `size` is 0.
template <class Visitor>
void for_each_piece(std::size_t size, std::size_t most, Visitor visit) {
  const std::size_t piece = round_up(ceil_div(size, std::max<std::size_t>(ceil_div(size, most), 1)), alignment);
  std::size_t first = 0;
  do {
    visit(index_range{first, std::min(piece, size - first)});
  } while ((first += piece) < size);
}

template <class Sum, class Output>
void multiply_planes(const cuda_executor& exec, matmul_job job) {
  const context& ctx = exec.context();
  const int a_digits = digits_of(job.a.type, job.c.type);
  const int b_digits = digits_of(job.b.type, job.c.type);
  const int weights = std::min(a_digits + b_digits - 1, static_cast<int>(job.c.type.bytes));
  // A product of two digits is at most 2^14, and no sum of them may reach 2^31.
  const std::size_t most_depth =
      std::min<std::size_t>(((1 << 17) - 1) / std::min(a_digits, b_digits) / alignment * alignment, 4 * panel_side);

  const auto split = [&](const any_matrix& part, int count, bool is_falling, buffer<std::int8_t>& memory) {
    planes to{nullptr, round_up(part.rows, alignment), round_up(std::max<std::size_t>(part.columns, 1), alignment),
              count, is_falling};
    memory = {ctx, 0};
    memory = {ctx, to.rows * count * to.depth};
    to.digits = memory.data();
    exec.launch(split_kernel<Sum>, {dim3(ceil_div(to.depth, split_side), ceil_div(to.rows, split_side)), split_threads},
                part, to);
    return to;
  };
  buffer<std::int8_t> a_memory(ctx, 0);
  buffer<std::int8_t> b_memory(ctx, 0);
  for_each_piece(job.a.columns, most_depth, [&](index_range inner) {
    for_each_piece(job.c.columns, panel_side, [&](index_range columns) {
      const planes b = split(transposed_if(true, part_of(job.b, inner, columns)), b_digits, true, b_memory);
      for_each_piece(job.c.rows, panel_side, [&](index_range rows) {
        const planes a = split(part_of(job.a, rows, inner), a_digits, false, a_memory);
        buffer<std::int32_t> products(ctx, weights * a.rows * b.rows);
        // initcheck does not see the stores of some cuBLAS kernels. A real gap in them would still spoil the result.
        if (!pools_memory()) ctx.fill_bytes(products.data(), 0xa5, products.size_bytes());
        for (int weight = 0; weight < weights; ++weight) {
          const int first = std::max(weight - b_digits + 1, 0);
          const int count = std::min(weight + 1, a_digits) - first;
          const std::int32_t one = 1;
          const std::int32_t zero = 0;
          cublas_gemm(ctx, a.view(first, count), transposed_if(true, b.view(b_digits - 1 - (weight - first), count)),
                      row_major(as_span(products).subspan(weight * a.rows * b.rows), a.rows, b.rows, b.rows),
                      {&one, &zero, false});
        }
        exec.launch(join_kernel<Sum, Output>,
                    {dim3(ceil_div(columns.size, 4 * split_threads), rows.size), split_threads}, products.data(),
                    weights, b.rows, a.rows * b.rows, rows, columns, Output(job));
      });
    });
    job.beta = any_scalar(scalar<std::uint64_t>(1));
  });
}

template <class T>
struct store_scalars {
  scale_into<T> from;

  __device__ void operator()(std::size_t) const {
    from.y[0] = from.alpha.get();
    from.y[1] = from.beta.get();
  }
};

template <class T>
void multiply_reals_as(const cuda_executor& exec, const matmul_job& job) {
  if (job.alpha.pointer == nullptr && job.beta.pointer == nullptr) {
    cublas_gemm(exec.context(), job.a, job.b, job.c, {&job.alpha.bits, &job.beta.bits, false});
    return;
  }
  // cuBLAS wants both on the same side.
  buffer<T> scalars(exec.context(), 2);
  for_each_index(exec, 1, store_scalars<T>{{scalars.data(), scalar_as<T>(job.alpha), scalar_as<T>(job.beta)}});
  cublas_gemm(exec.context(), job.a, job.b, job.c, {scalars.data(), scalars.data() + 1, true});
}

}  // namespace

void multiply_by_blas(const context& ctx, const matmul_job& job) {
  const cuda_executor exec(ctx);
  if (!job.c.type.is_integer()) {
    visit_among<float, double>(job.c.type, [&]<class T>(T) { multiply_reals_as<T>(exec, job); });
  } else if (job.c.type.bytes == sizeof(std::uint64_t)) {
    multiply_planes<std::uint64_t, matrix_output<std::uint64_t>>(exec, job);
  } else {
    multiply_planes<std::uint32_t, narrow_output>(exec, job);
  }
}

}  // namespace heddle::detail
