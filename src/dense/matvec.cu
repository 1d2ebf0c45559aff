#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/transform_reduce.h>

#include <heddle/dense.hpp>
#include <heddle/detail/divider.hpp>
#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/reduce_rows.hpp>

#ifdef __CUDACC__
#include <cub/device/device_segmented_reduce.cuh>
#endif

namespace heddle::detail {
namespace {

template <class T>
struct times_x {
  const T* x;

  HEDDLE_HOST_DEVICE T operator()(T element, std::size_t, std::size_t column) const { return element * x[column]; }
};

/// The output where alpha is a value and beta is 0. Its loops vectorise.
template <class T>
struct store_scaled {
  T* y;
  T alpha;

  void operator()(std::size_t row, T sum) const { y[row] = alpha * sum; }
};

template <class T>
struct product {
  strided_matrix<const T> a;
  times_x<T> term;
  scale_into<T> output;

  HEDDLE_HOST_DEVICE T term_at(std::size_t row, std::size_t column) const { return term(a(row, column), row, column); }
};

template <class T>
void by_segments(const cpu_executor& exec, const product<T>& job) {
  for_each_index(exec, job.a.rows, [job](std::size_t row) {
    const thrust::counting_iterator<std::size_t> columns(0);
    job.output(row, thrust::transform_reduce(
                        thrust::seq, columns, columns + job.a.columns,
                        [&](std::size_t column) { return job.term_at(row, column); }, T{}, cuda::std::plus<>()));
  });
}

template <class T>
void by_thread_per_row(const cpu_executor& exec, const product<T>& job) {
  for_each_index(exec, job.a.rows, [job](std::size_t row) {
    T sum = 0;
    for (std::size_t column = 0; column < job.a.columns; ++column) sum += job.term_at(row, column);
    job.output(row, sum);
  });
}

template <class T>
void by_tiles(const cpu_executor& exec, const product<T>& job) {
  if (job.output.beta.get() == 0) {
    reduce_rows(exec, job.a, job.term, sum_of<T>(), store_scaled<T>{job.output.y, job.output.alpha.get()});
  } else {
    reduce_rows(exec, job.a, job.term, sum_of<T>(), job.output);
  }
}

#ifdef __CUDACC__
template <class T>
struct term_by_index {
  product<T> job;
  divider<std::uint64_t> columns;

  __host__ __device__ T operator()(std::int64_t index) const {
    const auto [row, column] = columns(index);
    return job.term_at(row, column);
  }
};

struct row_start {
  std::int64_t columns;

  __host__ __device__ std::int64_t operator()(std::int64_t row) const { return row * columns; }
};

template <class T>
void by_segments(const cuda_executor& exec, const product<T>& job) {
  if (job.a.rows > INT32_MAX) throw unsupported_error("segmented takes fewer than 2^31 rows, not ", job.a.rows);
  const thrust::counting_iterator<std::int64_t> indices(0);
  const auto terms = thrust::make_transform_iterator(
      indices, term_by_index<T>{job, divider<std::uint64_t>(std::max<std::size_t>(job.a.columns, 1))});
  const auto starts = thrust::make_transform_iterator(indices, row_start{static_cast<std::int64_t>(job.a.columns)});
  buffer<T> sums(exec.context(), job.a.rows);
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, terms, sums.data(), static_cast<int>(sums.size()), starts,
                                           starts + 1, exec.stream());
  });
  for_each_index(exec, sums.size(),
                 [output = job.output, sums = sums.data()] __device__(std::size_t row) { output(row, sums[row]); });
}

template <class T>
__global__ void __launch_bounds__(for_each_threads) thread_per_row_kernel(product<T> job) {
  __shared__ T x[for_each_threads];
  const std::size_t row = std::size_t{blockIdx.x} * for_each_threads + threadIdx.x;
  T sum = 0;
  for (std::size_t first = 0; first < job.a.columns; first += for_each_threads) {
    const auto count = static_cast<unsigned>(min(job.a.columns - first, std::size_t{for_each_threads}));
    __syncthreads();
    if (threadIdx.x < count) x[threadIdx.x] = job.term.x[first + threadIdx.x];
    __syncthreads();
    for (unsigned j = 0; row < job.a.rows && j < count; ++j) sum += job.a(row, first + j) * x[j];
  }
  if (row < job.a.rows) job.output(row, sum);
}

template <class T>
void by_thread_per_row(const cuda_executor& exec, const product<T>& job) {
  exec.launch(thread_per_row_kernel<T>,
              {static_cast<unsigned>(ceil_div(job.a.rows, for_each_threads)), for_each_threads}, job);
}

template <class T>
void by_tiles(const cuda_executor& exec, const product<T>& job) {
  reduce_rows(exec, job.a, job.term, sum_of<T>(), job.output);
}
#endif

/// Integers are summed as unsigned ones, which wrap.
template <class T>
using sum_type = std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>;

template <class T>
scalar<sum_type<T>> as_sum(scalar<T> factor) {
  if (factor.pointer() != nullptr) return reinterpret_cast<const sum_type<T>*>(factor.pointer());
  return factor.get();
}

}  // namespace

template <class T>
void matvec(const context& ctx, any_matrix a, span<const T> x, span<T> y, const matvec_options<T>& options) {
  using sum = sum_type<T>;
  if (a.type != element_type_of<T>)
    throw argument_error("A holds ", name(a.type), " but x and y hold ", name(element_type_of<T>));
  a = transposed_if(options.transpose, a);
  if (x.size() != a.columns || y.size() != a.rows) {
    throw argument_error(options.transpose ? "A transposed is " : "A is ", a.rows, " x ", a.columns, ", but x has ",
                         x.size(), " elements and y has ", y.size());
  }
  check_memory(ctx, {a.bytes("A"), bytes_of("x", x), options.alpha.bytes("alpha"), options.beta.bytes("beta")},
               {bytes_of("y", y)});
  name(options.strategy);  // which refuses a number that is no strategy's
  const matvec_strategy strategy =
      options.strategy == matvec_strategy::automatic ? choose_matvec_strategy(ctx.hardware(), a) : options.strategy;
  if (strategy == matvec_strategy::blas) {
    if (a.type.is_integer()) throw unsupported_error("blas has no mat-vec in integers");
    matmul(ctx,
           {a, row_major(x, x.size(), 1), row_major(y, y.size(), 1), y.data(), any_scalar(options.alpha),
            any_scalar(options.beta)},
           matmul_strategy::blas);
    return;
  }
  if (y.empty()) return;

  const product<sum> job{a.as<sum>(),
                         {reinterpret_cast<const sum*>(x.data())},
                         {reinterpret_cast<sum*>(y.data()), as_sum(options.alpha), as_sum(options.beta)}};
  with_executor(ctx, [&](const auto& exec) {
    switch (strategy) {
      case matvec_strategy::segmented: by_segments(exec, job); break;
      case matvec_strategy::thread_per_row: by_thread_per_row(exec, job); break;
      default: by_tiles(exec, job);
    }
  });
}

template void matvec(const context&, any_matrix, span<const float>, span<float>, const matvec_options<float>&);
template void matvec(const context&, any_matrix, span<const double>, span<double>, const matvec_options<double>&);
template void matvec(const context&, any_matrix, span<const std::int32_t>, span<std::int32_t>,
                     const matvec_options<std::int32_t>&);

}  // namespace heddle::detail
