#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <cub/device/device_histogram.cuh>

#include <heddle/buffer.hpp>
#include <heddle/detail/cuda_runtime.hpp>

namespace heddle::bench {

/// A call of a CUB device algorithm, given as `algorithm(scratch, scratch_bytes)`, with its scratch allocated.
template <class Algorithm>
std::function<void()> with_cub_scratch(const context& ctx, Algorithm algorithm) {
  const auto run = [=](void* scratch, std::size_t bytes) {
    check_cuda(algorithm(scratch, bytes), "run a CUB algorithm");
    return bytes;
  };
  const auto scratch = std::make_shared<buffer<std::byte>>(ctx, run(nullptr, 0));
  return [=] { run(scratch->data(), scratch->size()); };
}

/// `cub::DeviceHistogram`, where the key is the bin.
template <class Level = int, class Keys>
std::function<void()> cub_histogram(const context& ctx, Keys keys, std::size_t size, span<std::uint32_t> counts) {
  const auto bins = static_cast<int>(counts.size());
  return with_cub_scratch(ctx, [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, counts.data(), bins + 1, Level{0},
                                               static_cast<Level>(bins), static_cast<int>(size));
  });
}

}  // namespace heddle::bench
