// for_each_index(exec, count, body): calls `body(i)` for every i below `count`, in parallel and in no order.
#pragma once

#include <cstddef>

#include <heddle/detail/host_device.hpp>
#include <heddle/primitives/executor.hpp>

namespace heddle {

template <class Body>
void for_each_index(const cpu_executor& exec, std::size_t count, Body body) {
  exec.for_each_range(count, [&](detail::index_range share) {
    const Body local = body;  // which the compiler can keep in registers
    for (std::size_t i = share.first; i < share.last(); ++i) local(i);
  });
}

#ifdef __CUDACC__
namespace detail {

inline constexpr unsigned for_each_threads = 256;

template <class Body>
__global__ void __launch_bounds__(for_each_threads)
    for_each_kernel(std::size_t count, const __grid_constant__ Body body) {
  const std::size_t stride = std::size_t{gridDim.x} * for_each_threads;
  for (std::size_t i = std::size_t{blockIdx.x} * for_each_threads + threadIdx.x; i < count; i += stride) body(i);
}

}  // namespace detail

template <class Body>
void for_each_index(const cuda_executor& exec, std::size_t count, Body body) {
  using namespace detail;
  if (count == 0) return;
  exec.launch(for_each_kernel<Body>, {exec.blocks_for(ceil_div(count, for_each_threads)), for_each_threads}, count,
              body);
}
#endif

}  // namespace heddle
