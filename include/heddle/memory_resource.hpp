// Where a context gets its memory.
#pragma once

#include <cstddef>

struct CUstream_st;

namespace heddle {

/// `cudaStream_t`, without the CUDA headers.
using cuda_stream = CUstream_st*;

/// A stream-ordered allocator. On the CPU back end the stream is null.
class memory_resource {
 public:
  static constexpr std::size_t alignment = 256;

  virtual ~memory_resource() = default;

  /// Returns memory aligned to `alignment` that later work on `stream` may use, or throws `out_of_memory`.
  virtual void* allocate(std::size_t bytes, cuda_stream stream) = 0;

  /// Work already enqueued on `stream` may still be using the memory.
  virtual void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept = 0;
};

}  // namespace heddle
