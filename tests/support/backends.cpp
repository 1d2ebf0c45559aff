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

#if HEDDLE_HAS_CUDA
namespace {

std::shared_ptr<CUstream_st> make_stream() {
  require_gpu();
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return {stream, cudaStreamDestroy};
}

}  // namespace

own_stream::own_stream() : stream_(make_stream()), ctx(context::cuda(stream_.get())) {}

std::function<void()> own_stream::capture(const std::function<void()>& work) const {
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamBeginCapture(ctx.stream(), cudaStreamCaptureModeGlobal), "begin a capture");
  try {
    work();
  } catch (...) {
    cudaStreamEndCapture(ctx.stream(), &graph);  // or every later test would fail too
    throw;
  }
  check_cuda(cudaStreamEndCapture(ctx.stream(), &graph), "end the capture");
  cudaGraphExec_t instance = nullptr;
  check_cuda(cudaGraphInstantiate(&instance, graph), "instantiate the graph");
  cudaGraphDestroy(graph);
  return [this, owned = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)] {
    check_cuda(cudaDeviceSynchronize(), "finish the test's own work");
    check_cuda(cudaGraphLaunch(owned.get(), ctx.stream()), "launch the graph");
    ctx.synchronize();
  };
}
#else
own_stream::own_stream() : ctx(on_cuda::make()) {}

std::function<void()> own_stream::capture(const std::function<void()>&) const {
  throw unsupported_error("this build has no CUDA");
}
#endif

}  // namespace heddle::test
