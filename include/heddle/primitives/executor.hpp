// Executors: a context whose back end is known at compile time. Primitives are overloaded on them.
#pragma once

#include <heddle/context.hpp>
#include <heddle/primitives/cpu/executor.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/executor.cuh>
#endif

namespace heddle {

// The two bodies sit in different namespaces, so files from nvcc and from the host compiler can be linked together.
#ifdef __CUDACC__
inline namespace with_cuda {

/// Calls `work` with the executor for the context's back end.
template <class Work>
auto with_executor(const context& ctx, Work&& work) {
  if (ctx.backend() == backend::cuda) return work(cuda_executor(ctx));
  return work(cpu_executor(ctx));
}

}  // namespace with_cuda
#else
inline namespace without_cuda {

template <class Work>
auto with_executor(const context& ctx, Work&& work) {
  if (ctx.backend() == backend::cuda) {
    throw unsupported_error("primitives run on the CUDA back end only from a file that nvcc compiles");
  }
  return work(cpu_executor(ctx));
}

}  // namespace without_cuda
#endif

}  // namespace heddle
