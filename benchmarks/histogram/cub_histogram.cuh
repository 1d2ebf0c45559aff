#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <cub/device/device_histogram.cuh>

#include <heddle/buffer.hpp>
#include <heddle/detail/cuda_runtime.hpp>

namespace heddle::bench {

/// A call of `cub::DeviceHistogram` in which the key is the bin, with its scratch allocated.
template <class Keys>
std::function<void()> cub_histogram(const context& ctx, Keys keys, std::size_t size, span<std::uint32_t> counts) {
  const auto bins = static_cast<int>(counts.size());
  const auto run = [=](void* scratch, std::size_t bytes) {
    heddle::detail::check_cuda(cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, counts.data(), bins + 1, 0,
                                                                   bins, static_cast<int>(size)),
                               "run DeviceHistogram");
    return bytes;
  };
  const auto scratch = std::make_shared<buffer<std::byte>>(ctx, run(nullptr, 0));
  return [=] { run(scratch->data(), scratch->size()); };
}

}  // namespace heddle::bench
