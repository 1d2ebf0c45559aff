// Where work runs: a back end, its stream, its memory and its limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <heddle/memory_resource.hpp>

namespace heddle {

enum class backend : std::uint8_t { cpu, cuda };

std::string_view name(backend kind);

/// Whether this build has the CUDA back end and this machine has a GPU for it.
bool cuda_available();

struct cpu_options {
  int threads = 0;                            ///< 0: as many as OpenMP would use.
  std::shared_ptr<memory_resource> memory{};  ///< Null: the heap.
};

struct cuda_options {
  std::size_t shared_memory_limit = 0;        ///< Bytes a block may use, from 48 KB up. 0: what the device has.
  std::shared_ptr<memory_resource> memory{};  ///< Null: a pool that all contexts on the device share.
};

/// What strategies are chosen and sized by.
struct hardware {
  heddle::backend backend = backend::cpu;
  int processors = 1;             ///< CPU threads, or multiprocessors.
  std::size_t shared_memory = 0;  ///< Bytes a block may use. CUDA only.
  std::size_t l2_cache = 0;       ///< Bytes. CUDA only.
  int device = -1;                ///< The CUDA device's ordinal.
};

namespace detail {
class runtime;
}

/// A cheap handle: copies share everything, and any number of threads may use one at once.
class context {
 public:
  static context cpu(const cpu_options& options = {});

  /// Runs on `stream` of the current device. The stream must outlive the context and its buffers.
  /// Throws `unsupported_error` where there is no GPU.
  static context cuda(cuda_stream stream = nullptr, const cuda_options& options = {});

  heddle::backend backend() const { return hardware().backend; }
  const heddle::hardware& hardware() const;
  cuda_stream stream() const;
  const std::shared_ptr<memory_resource>& memory() const;

  /// The GPU's name, or the number of CPU threads, for people to read.
  std::string description() const;

  /// The bytes of the back end's memory that are free now.
  std::size_t available_memory() const;

  /// Blocks until the work enqueued so far is done.
  void synchronize() const;

  /// Enqueues a copy within the back end's memory, or between it and the host's.
  void copy_bytes(void* to, const void* from, std::size_t bytes) const;

  /// Enqueues a `memset` of the back end's memory.
  void fill_bytes(void* to, unsigned char value, std::size_t bytes) const;

  /// Throws `argument_error`, naming `argument`, if the back end cannot reach this memory.
  void require_reachable(std::string_view argument, const void* data, std::size_t bytes) const;

 private:
  explicit context(std::shared_ptr<const detail::runtime> runtime) : runtime_(std::move(runtime)) {}

  std::shared_ptr<const detail::runtime> runtime_;
};

}  // namespace heddle
