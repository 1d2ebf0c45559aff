#include <algorithm>
#include <atomic>
#include <cstdint>

#include <heddle/compare.hpp>
#include <heddle/primitives/executor.hpp>

namespace heddle {
namespace {

void read_all(const cpu_executor& exec, const std::vector<any_span>& arrays) {
  static std::atomic<std::uint8_t> sink;  // keeps the reads from being optimised away
  for (const any_span& array : arrays) {
    const auto* bytes = static_cast<const std::uint8_t*>(array.data());
    exec.for_each_range(array.size_bytes(), [&](detail::index_range share) {
      std::uint8_t digest = 0;
      for (std::size_t i = share.first; i < share.last(); ++i) digest ^= bytes[i];
      sink = digest;
    });
  }
}

#ifdef __CUDACC__
constexpr unsigned threads = 512;
constexpr unsigned loads_in_flight = 4;
constexpr unsigned arrays_per_launch = 8;

/// The whole 16-byte vectors of each array. The few bytes around them share cache lines with them.
struct vector_arrays {
  const uint4* data[arrays_per_launch];
  std::size_t size[arrays_per_launch];
};

__device__ std::uint32_t sink;

__global__ void __launch_bounds__(threads) read_kernel(const __grid_constant__ vector_arrays arrays) {
  const uint4* data = arrays.data[blockIdx.y];
  const std::size_t size = arrays.size[blockIdx.y];
  constexpr std::size_t tile = std::size_t{threads} * loads_in_flight;

  std::uint32_t digest = 0;
  for (std::size_t first = blockIdx.x * tile + threadIdx.x; first < size; first += gridDim.x * tile) {
    uint4 loaded[loads_in_flight];
#pragma unroll
    for (std::size_t i = 0; i < loads_in_flight; ++i) {
      loaded[i] = first + i * threads < size ? __ldg(data + first + i * threads) : uint4{};
    }
    for (const uint4& vector : loaded) digest ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (digest == 0x9e3779b9) sink = digest;  // almost never, but the compiler cannot know
}

void read_all(const cuda_executor& exec, const std::vector<any_span>& arrays) {
  for (std::size_t first = 0; first < arrays.size(); first += arrays_per_launch) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(arrays_per_launch, arrays.size() - first));
    vector_arrays vectors{};
    for (unsigned i = 0; i < count; ++i) {
      const any_span& array = arrays[first + i];
      const std::size_t head =
          std::min(array.size_bytes(), -reinterpret_cast<std::uintptr_t>(array.data()) % sizeof(uint4));
      vectors.data[i] = reinterpret_cast<const uint4*>(static_cast<const char*>(array.data()) + head);
      vectors.size[i] = (array.size_bytes() - head) / sizeof(uint4);
    }
    const std::size_t tiles = detail::ceil_div(std::ranges::max(vectors.size), std::size_t{threads} * loads_in_flight);
    exec.launch(read_kernel, {dim3(exec.blocks_for(tiles), count), threads}, vectors);
  }
}
#endif

}  // namespace

void read_once(const context& ctx, const std::vector<any_span>& arrays) {
  for (const any_span& array : arrays) ctx.require_reachable("an array", array.data(), array.size_bytes());
  with_executor(ctx, [&](const auto& exec) { read_all(exec, arrays); });
}

}  // namespace heddle
