// What a back end implements. A context is a shared handle to one of these.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <heddle/context.hpp>

namespace heddle::detail {

class runtime {
 public:
  runtime(const heddle::hardware& on, cuda_stream queue, std::shared_ptr<memory_resource> resource)
      : hardware(on), stream(queue), memory(std::move(resource)) {}
  virtual ~runtime() = default;

  virtual std::string description() const = 0;
  virtual std::size_t available_memory() const = 0;
  virtual void synchronize() const = 0;
  virtual void copy_bytes(void* to, const void* from, std::size_t bytes) const = 0;
  virtual void fill_bytes(void* to, unsigned char value, std::size_t bytes) const = 0;
  virtual void require_reachable(std::string_view argument, const void* data) const = 0;

  const heddle::hardware hardware;
  CUstream_st* const stream;
  const std::shared_ptr<memory_resource> memory;
};

std::shared_ptr<const runtime> make_cpu_runtime(const cpu_options& options);

// From cuda_runtime.cpp, or from no_cuda.cpp in a build without the toolkit.
std::shared_ptr<const runtime> make_cuda_runtime(cuda_stream stream, const cuda_options& options);
bool is_device_memory(const void* data);

}  // namespace heddle::detail
