// Back ends as types, so that each is a test case of its own and is skipped on its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <heddle/buffer.hpp>
#include <heddle/compare.hpp>
#include <heddle/context.hpp>

/// Checks the type of what `expression` throws, and that its message contains `text`.
#define CHECK_THROWS_SAYING(expression, type, text) \
  CHECK_THROWS_MATCHES(expression, type, Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring(text)))

namespace heddle::test {

/// Skips the test without a GPU, or fails it if HEDDLE_REQUIRE_GPU is 1.
void require_gpu();

struct on_cpu {
  /// An odd number of threads, so that shares are uneven.
  static context make(const std::shared_ptr<memory_resource>& memory = {}) { return context::cpu({3, memory}); }
};

template <std::size_t SharedMemory>
struct on_cuda_with {
  static context make(const std::shared_ptr<memory_resource>& memory = {}) {
    require_gpu();
    return context::cuda(nullptr, {SharedMemory, memory});
  }
};

using on_cuda = on_cuda_with<0>;
using on_cuda_48kb = on_cuda_with<std::size_t{48} * 1024>;

/// Passes allocations on to a context's memory and records the most that was held at once.
class metered_memory final : public memory_resource {
 public:
  explicit metered_memory(const context& source) : source_(source.memory()) {}

  void* allocate(std::size_t bytes, cuda_stream stream) override {
    void* memory = source_->allocate(bytes, stream);
    held += bytes;
    peak = std::max(peak, held);
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override {
    held -= bytes;
    source_->deallocate(memory, bytes, stream);
  }

  std::size_t held = 0;
  std::size_t peak = 0;

 private:
  std::shared_ptr<memory_resource> source_;
};

/// A CUDA context on a stream that does not wait for the null stream.
class own_stream {
  std::shared_ptr<CUstream_st> stream_;

 public:
  own_stream();

  /// Captures what `work` enqueues as a CUDA graph, and returns a function that replays it and waits.
  std::function<void()> capture(const std::function<void()>& work) const;

  const context ctx;
};

/// Captures `work` on a stream of its own, and calls `use` with the replay.
inline void with_graph(const std::function<void(const context&)>& work,
                       const std::function<void(const std::function<void()>& replay)>& use) {
  const own_stream stream;
  use(stream.capture([&] { work(stream.ctx); }));
}

/// Runs each of a workload's strategies, and has `judge` check its result. `run` takes the strategy.
template <class Strategy, class Run>
void check_strategies(Run run, const referee& judge) {
  for (const contender& strategy : contenders_for<Strategy>(run)) {
    CAPTURE(strategy.name);
    judge.spoil();
    strategy.run();
    CHECK(judge.agrees());
  }
}

/// A buffer full of a pattern that no correct result is, so that an element left unwritten shows.
template <class T>
buffer<T> poisoned(const context& ctx, std::size_t size) {
  buffer<T> result(ctx, size);
  ctx.fill_bytes(result.data(), 0xff, result.size_bytes());
  return result;
}

/// The first place where two vectors differ, or -1. A failure then prints a number, not millions of them.
template <class A, class B>
std::ptrdiff_t first_difference(const std::vector<A>& actual, const std::vector<B>& expected) {
  const auto [at, other] = std::ranges::mismatch(actual, expected, [](const A& x, const B& y) {
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
      return std::cmp_equal(x, y);
    } else {
      return std::memcmp(&x, &y, sizeof(A)) == 0 || (x != x && y != y);  // NOLINT: the same bits, or both NaN
    }
  });
  return at == actual.end() && other == expected.end() ? -1 : at - actual.begin();
}

}  // namespace heddle::test
