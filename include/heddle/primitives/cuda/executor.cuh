#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <cuda_runtime.h>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/cuda_runtime.hpp>
#include <heddle/error.hpp>

namespace heddle {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

/// The calling thread's place in its warp, for blocks of one dimension.
__device__ inline unsigned lane_index() {
  return threadIdx.x % warp_size;
}

/// In a kernel that `starts_early`, every thread calls this before it touches what earlier kernels use. It also lets
/// the next such kernel start.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

struct launch_shape {
  dim3 blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
  bool cooperative = false;   ///< All blocks are resident at once, for a `grid_barrier`.
  bool starts_early = false;  ///< It may start before the stream's last kernel ends, which hides the launch.

  std::size_t warps() const { return std::size_t{blocks.x} * (threads / warp_size); }
};

/// The context's device is current for as long as the executor lives.
class cuda_executor {
 public:
  explicit cuda_executor(heddle::context ctx) : context_(std::move(ctx)), scope_(device_of(context_)) {}

  const heddle::context& context() const { return context_; }
  cudaStream_t stream() const { return context_.stream(); }
  unsigned multiprocessors() const { return static_cast<unsigned>(context_.hardware().processors); }
  std::size_t shared_memory() const { return context_.hardware().shared_memory; }

  /// A grid for a loop that strides over `tiles`: a few waves, so that blocks which finish early are replaced.
  unsigned blocks_for(std::size_t tiles) const {
    return static_cast<unsigned>(std::clamp<std::size_t>(tiles, 1, multiprocessors() * blocks_per_multiprocessor));
  }

  /// A cooperative grid of at most about `warps`, and no more than are resident at once. Few warps are spread over all
  /// multiprocessors, in smaller blocks.
  template <class Kernel>
  launch_shape spread_warps(Kernel kernel, std::size_t warps, std::size_t block_warps,
                            std::size_t shared_bytes_per_warp = 0) const {
    const std::size_t wanted = warps <= one_block_warps ? warps : detail::ceil_div(warps, multiprocessors());
    block_warps = std::min({block_warps, wanted, shared_memory() / std::max<std::size_t>(shared_bytes_per_warp, 1)});
    launch_shape shape{{}, static_cast<unsigned>(block_warps * warp_size), block_warps * shared_bytes_per_warp, true};
    std::size_t blocks = detail::ceil_div(warps, block_warps);
    if (blocks > multiprocessors())
      blocks = std::min(blocks, resident_blocks(reinterpret_cast<const void*>(kernel), shape));
    shape.blocks = static_cast<unsigned>(blocks);
    return shape;
  }

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), const launch_shape& shape, const Arguments&... arguments) const {
    allow_shared_memory(reinterpret_cast<const void*>(kernel), shape.shared_bytes);
    cudaLaunchAttribute attributes[2]{};
    attributes[0].id = cudaLaunchAttributeCooperative;
    attributes[0].val.cooperative = shape.cooperative && shape.blocks.x * shape.blocks.y * shape.blocks.z > 1 ? 1 : 0;
    attributes[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[1].val.programmaticStreamSerializationAllowed = 1;
    const unsigned count = shape.starts_early && can_wait(reinterpret_cast<const void*>(kernel)) ? 2 : 1;
    const cudaLaunchConfig_t config{shape.blocks, dim3(shape.threads), shape.shared_bytes, stream(), attributes, count};
    check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  }

  /// Runs a CUB device algorithm, given as `algorithm(scratch, scratch_bytes)`, on scratch from the context.
  template <class Algorithm>
  void run_cub(Algorithm algorithm) const {
    std::size_t bytes = 0;
    check_cuda(algorithm(nullptr, bytes), "size the scratch of a CUB algorithm");
    buffer<std::byte> scratch(context_, std::max<std::size_t>(bytes, 1));
    check_cuda(algorithm(scratch.data(), bytes), "run a CUB algorithm");
  }

 private:
  static constexpr std::size_t default_shared_bytes = std::size_t{48} * 1024;
  static constexpr std::size_t one_block_warps = 16;  // so few do better without a barrier across the grid
  static constexpr std::size_t blocks_per_multiprocessor = 16;

  static int device_of(const heddle::context& ctx) {
    if (ctx.backend() != backend::cuda) throw argument_error("cuda_executor needs a CUDA context, not a CPU one");
    return ctx.hardware().device;
  }

  std::size_t resident_blocks(const void* kernel, const launch_shape& shape) const {
    allow_shared_memory(kernel, shape.shared_bytes);
    int each = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, static_cast<int>(shape.threads),
                                                             shape.shared_bytes),
               "find a kernel's occupancy");
    return std::size_t{multiprocessors()} * each;
  }

  /// Code for an older GPU has no `wait_for_earlier_kernels`, whatever it runs on.
  static bool can_wait(const void* kernel) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "read a kernel's attributes");
    return attributes.ptxVersion >= 90;
  }

  void allow_shared_memory(const void* kernel, std::size_t bytes) const {
    if (bytes > shared_memory()) {
      throw unsupported_error("a kernel needs ", bytes, " bytes of shared memory but has ", shared_memory());
    }
    if (bytes <= default_shared_bytes) return;
    // The device's maximum, not this launch's need: the attribute belongs to the kernel, which other threads launch
    // too.
    int most = 0;
    check_cuda(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_of(context_)),
               "read the device's shared memory");
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
               "raise a kernel's shared memory");
  }

  heddle::context context_;
  detail::device_scope scope_;
};

}  // namespace heddle
