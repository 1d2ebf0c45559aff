#include "support/backends.hpp"

#include <cstdlib>
#include <string_view>

#if HEDDLE_HAS_CUDA
#include <heddle/detail/cuda_runtime.hpp>
#endif

namespace heddle::test {

void require_gpu() {
  if (cuda_available()) return;
  const char* required = std::getenv("HEDDLE_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") FAIL("HEDDLE_REQUIRE_GPU is 1, but there is no GPU");
  SKIP("there is no GPU");
}

void with_graph([[maybe_unused]] const std::function<void(const context&)>& work,
                [[maybe_unused]] const std::function<void(const std::function<void()>&)>& use) {
  require_gpu();
#if HEDDLE_HAS_CUDA
  using detail::check_cuda;
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const context ctx = context::cuda(stream);

  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "begin a capture");
  try {
    work(ctx);
  } catch (...) {
    cudaStreamEndCapture(stream, &graph);  // or every later test would fail too
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &graph), "end the capture");
  check_cuda(cudaGraphInstantiate(&instance, graph), "instantiate the graph");
  use([&] {
    check_cuda(cudaDeviceSynchronize(), "finish the test's own work");
    check_cuda(cudaGraphLaunch(instance, stream), "launch the graph");
    ctx.synchronize();
  });

  cudaGraphExecDestroy(instance);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
#endif
}

}  // namespace heddle::test
