#include <heddle/context.hpp>
#include <heddle/error.hpp>

#include "core/runtime.hpp"

namespace heddle {

std::string_view name(backend kind) {
  return kind == backend::cuda ? "cuda" : "cpu";
}

context context::cpu(const cpu_options& options) {
  return context(detail::make_cpu_runtime(options));
}

context context::cuda(cuda_stream stream, const cuda_options& options) {
  return context(detail::make_cuda_runtime(stream, options));
}

const hardware& context::hardware() const {
  return runtime_->hardware;
}

cuda_stream context::stream() const {
  return runtime_->stream;
}

const std::shared_ptr<memory_resource>& context::memory() const {
  return runtime_->memory;
}

std::string context::description() const {
  return runtime_->description();
}

std::size_t context::available_memory() const {
  return runtime_->available_memory();
}

void context::synchronize() const {
  runtime_->synchronize();
}

void context::copy_bytes(void* to, const void* from, std::size_t bytes) const {
  if (bytes != 0) runtime_->copy_bytes(to, from, bytes);
}

void context::fill_bytes(void* to, unsigned char value, std::size_t bytes) const {
  if (bytes != 0) runtime_->fill_bytes(to, value, bytes);
}

void context::require_reachable(std::string_view argument, const void* data, std::size_t bytes) const {
  if (bytes == 0) return;
  if (data == nullptr) throw argument_error(argument, " is a null pointer, but should have ", bytes, " bytes");
  runtime_->require_reachable(argument, data);
}

}  // namespace heddle
