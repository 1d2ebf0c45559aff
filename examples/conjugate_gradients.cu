// Conjugate gradients on a plan, for Poisson's equation on a square. Every scalar stays in the back end's memory, so on
// a GPU an iteration is captured once and replayed as a CUDA graph. Without one, the same steps run on the host.
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <heddle/primitives/executor.hpp>
#include <heddle/spmv.hpp>

#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#endif

namespace {

constexpr int side = 63;
constexpr int size = side * side;

auto policy(const heddle::cpu_executor&) {
  return thrust::host;
}

void dot(const heddle::cpu_executor&, const double* a, const double* b, double* result) {
  *result = std::inner_product(a, a + size, b, 0.0);
}

template <class Work>
void repeat(const heddle::cpu_executor&, int times, Work work) {
  for (int i = 0; i < times; ++i) work();
}

#ifdef __CUDACC__
auto policy(const heddle::cuda_executor& exec) {
  return thrust::cuda::par_nosync.on(exec.stream());
}

// Thrust's reductions wait for their result. CUB's leave it on the device.
void dot(const heddle::cuda_executor& exec, const double* a, const double* b, double* result) {
  const auto product = [=] __host__ __device__(int i) { return a[i] * b[i]; };
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<int>(0), result, size,
                                              cuda::std::plus<>(), product, 0.0, exec.stream());
  });
}

template <class Work>
void repeat(const heddle::cuda_executor& exec, int times, Work work) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  heddle::check_cuda(cudaStreamBeginCapture(exec.stream(), cudaStreamCaptureModeGlobal), "begin a capture");
  work();
  heddle::check_cuda(cudaStreamEndCapture(exec.stream(), &graph), "end the capture");
  heddle::check_cuda(cudaGraphInstantiate(&instance, graph), "instantiate the graph");
  for (int i = 0; i < times; ++i) heddle::check_cuda(cudaGraphLaunch(instance, exec.stream()), "launch the graph");
  exec.context().synchronize();
  cudaGraphExecDestroy(instance);
  cudaGraphDestroy(graph);
}

auto* const stream = cudaStreamPerThread;  // the null stream cannot be captured
#else
constexpr auto stream = nullptr;
#endif

/// a + sign (over / under) b
struct add_scaled {
  double sign;
  const double* over;
  const double* under;

  HEDDLE_HOST_DEVICE double operator()(double a, double b) const { return a + sign * *over / *under * b; }
};

heddle::csr_matrix<double> laplacian(const heddle::context& ctx) {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;
  for (int i = 0; i < size; ++i) {
    for (const int j : {i - side, i - 1, i, i + 1, i + side}) {
      if (j < 0 || j >= size || (j / side != i / side && j % side != i % side)) continue;
      columns.push_back(j);
      values.push_back(j == i ? 4 : -1);
    }
    offsets.push_back(static_cast<std::int32_t>(columns.size()));
  }
  return {size, size, {ctx, offsets}, {ctx, columns}, {ctx, values}};
}

}  // namespace

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda(stream) : heddle::context::cpu();
  const heddle::spmv_plan plan(ctx, laplacian(ctx).view());
  const std::vector<double> load(size, 1);
  auto x = heddle::buffer<double>::zeros(ctx, size);
  heddle::buffer r(ctx, load);
  heddle::buffer p(ctx, load);
  heddle::buffer<double> ap(ctx, size);
  heddle::buffer<double> scalars(ctx, 3);
  double* const r_r = scalars.data();
  double* const p_ap = r_r + 1;
  double* const next_r_r = r_r + 2;

  heddle::with_executor(ctx, [&](const auto& exec) {
    const auto update = [&](heddle::buffer<double>& to, const double* a, const double* b, add_scaled step) {
      thrust::transform(policy(exec), a, a + size, b, to.data(), step);
    };
    dot(exec, r.data(), r.data(), r_r);
    repeat(exec, 150, [&] {
      heddle::spmv(ctx, plan, p, ap);
      dot(exec, p.data(), ap.data(), p_ap);
      update(x, x.data(), p.data(), {1, r_r, p_ap});
      update(r, r.data(), ap.data(), {-1, r_r, p_ap});
      dot(exec, r.data(), r.data(), next_r_r);
      update(p, r.data(), p.data(), {1, next_r_r, r_r});
      ctx.copy_bytes(r_r, next_r_r, sizeof(double));
    });
  });

  // The true residual, not the one that the iteration carried along.
  r.copy_from(load);
  heddle::spmv(ctx, plan, x, r, {.alpha = -1, .beta = 1});
  const std::vector<double> left = r.to_vector();
  const double residual = std::sqrt(std::inner_product(left.begin(), left.end(), left.begin(), 0.0));
  std::cout << "the centre is at " << x.read(size / 2) << "; residual " << residual << '\n';
  return residual < 1e-8 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
