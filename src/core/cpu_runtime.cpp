#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <new>

#include <omp.h>
#include <sys/resource.h>

#include <heddle/error.hpp>

#include "core/block_cache.hpp"
#include "core/runtime.hpp"

namespace heddle::detail {
namespace {

constexpr int max_threads = 4096;

/// The number after `label`, or the file's first; no limit if there is none.
std::size_t bytes_in(const char* file, std::string_view label = {}, std::size_t unit = 1) {
  std::ifstream text(file);
  for (std::string word; word != label && text >> word;) {
  }
  std::size_t number = 0;
  return text >> number ? number * unit : SIZE_MAX;
}

class heap final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, cuda_stream) override {
    void* memory = ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
    if (memory == nullptr) throw out_of_memory("cannot allocate ", bytes, " bytes of host memory");
    return memory;
  }

  void deallocate(void* memory, std::size_t, cuda_stream) noexcept override {
    ::operator delete(memory, std::align_val_t{alignment});
  }
};

std::shared_ptr<memory_resource> shared_heap() {
  // The heap itself is quick with smaller blocks, and larger ones are not worth holding on to.
  constexpr block_cache::policy kept{std::size_t{64} << 10, std::size_t{8} << 20,
                                     [](cuda_stream) { return block_cache::stream_id(0); }};
  if (!pools_memory()) return std::make_shared<heap>();
  static const auto* const cache =
      new auto(std::make_shared<block_cache>(std::make_shared<heap>(), kept));  // never freed
  return *cache;
}

class cpu_runtime final : public runtime {
 public:
  using runtime::runtime;

  std::string description() const override {
    return "CPU, " + std::to_string(hardware.processors) + (hardware.processors == 1 ? " thread" : " threads");
  }

  // Linux hands out memory that it does not have, and kills the process that touches it. So the limits are read here.
  std::size_t available_memory() const override {
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    return std::min({bytes_in("/proc/meminfo", "MemAvailable:", 1024), bytes_in("/sys/fs/cgroup/memory.max"),
                     bytes_in("/sys/fs/cgroup/memory/memory.limit_in_bytes"), std::size_t{address_space.rlim_cur}});
  }

  void synchronize() const override {}
  void copy_bytes(void* to, const void* from, std::size_t bytes) const override { std::memcpy(to, from, bytes); }
  void fill_bytes(void* to, unsigned char value, std::size_t bytes) const override { std::memset(to, value, bytes); }

  void require_reachable(std::string_view argument, const void* data) const override {
    if (is_device_memory(data)) {
      throw argument_error(argument, " is in GPU memory, which the CPU back end cannot reach; ",
                           "use context::cuda(), or copy it to the host");
    }
  }
};

}  // namespace

std::shared_ptr<const runtime> make_cpu_runtime(const cpu_options& options) {
  if (options.threads < 0 || options.threads > max_threads) {
    throw argument_error("threads is ", options.threads, "; it must be from 0 to ", max_threads);
  }
  const hardware on{.backend = backend::cpu,
                    .processors = options.threads > 0 ? options.threads : omp_get_max_threads()};
  return std::make_shared<cpu_runtime>(on, nullptr, options.memory ? options.memory : shared_heap());
}

}  // namespace heddle::detail
