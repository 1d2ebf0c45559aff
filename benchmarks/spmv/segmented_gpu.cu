#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <heddle/primitives/segmented_reduce.hpp>

#include "spmv/segmented_gpu.hpp"

namespace heddle::bench {
namespace {

template <class T>
struct product_at {
  const T* values;
  const std::int32_t* columns;
  const T* x;

  __host__ __device__ T operator()(int i) const { return values[i] * x[columns[i]]; }
};

template <class T>
struct times_x {
  const T* x;

  __device__ T operator()(T value, int column) const { return value * x[column]; }
};

}  // namespace

template <class T>
double time_own_functor(spmv_job<T>& job) {
  const cuda_executor exec(job.ctx);
  return job.time([&](auto& x, auto& y) {
    segmented_reduce(exec, segments(job.matrix.row_offsets, job.values.size()),
                     samples(job.matrix.values, job.matrix.column_indices), times_x<T>{x.data()}, sum_of<T>(),
                     store_to{y.data()});
  });
}

template <class T>
double time_cub_segmented(spmv_job<T>& job) {
  const auto products = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0),
      product_at<T>{job.matrix.values.data(), job.matrix.column_indices.data(), job.vectors().x.data()});
  const std::int32_t* offsets = job.matrix.row_offsets.data();
  const cuda_executor exec(job.ctx);
  return job.time([&](auto&, auto& y) {
    exec.run_cub([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, products, y.data(), static_cast<int>(y.size()), offsets,
                                             offsets + 1);
    });
  });
}

template double time_own_functor(spmv_job<float>&);
template double time_own_functor(spmv_job<double>&);
template double time_cub_segmented(spmv_job<float>&);
template double time_cub_segmented(spmv_job<double>&);

}  // namespace heddle::bench
