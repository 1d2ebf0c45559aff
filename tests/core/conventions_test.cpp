// What docs/context.md promises of every call, tried on each one in the catalogue. Other tests check the results
// against references; here a plain run is the reference.
#include <future>

#include "catalogue/catalogue.hpp"
#include "support/backends.hpp"

namespace heddle::test {
namespace {

using catalogue::call;
using catalogue::operands;
using catalogue::visibility;

/// Small calls take other paths than large ones, which have several blocks and more scratch.
constexpr std::size_t small = 1000;
constexpr std::size_t large = 60'013;

/// The outputs, or nothing if the strategy cannot serve.
std::optional<std::vector<std::uint8_t>> run(const operands& data, const contender& strategy) {
  data.spoil();
  try {
    strategy.run();
  } catch (const unsupported_error&) {
    return {};
  }
  return data.results();
}

std::vector<operands::array> arrays_of(const context& ctx, const call& entry) {
  operands data(ctx);
  entry.prepare(data, small);
  return data.arrays();
}

/// Refuses one allocation, when told how many to let through first.
class failing_memory final : public memory_resource {
 public:
  explicit failing_memory(const context& source) : meter(source) {}

  void* allocate(std::size_t bytes, cuda_stream stream) override {
    if (countdown-- == 0) throw out_of_memory("refused");
    return meter.allocate(bytes, stream);
  }

  void deallocate(void* memory, std::size_t bytes, cuda_stream stream) noexcept override {
    meter.deallocate(memory, bytes, stream);
  }

  metered_memory meter;
  long countdown = -1;
};

}  // namespace

TEST_CASE("every call that does not block can be captured in a graph - on_cuda", "[conventions]") {
  const own_stream stream;
  for (const call& entry : catalogue::all_calls()) {
    if (entry.blocks) continue;
    for (const std::size_t size : {small, large}) {
      operands data(stream.ctx);
      for (const contender& strategy : entry.prepare(data, size)) {
        CAPTURE(entry.name, strategy.name, size);
        const auto expected = run(data, strategy);
        if (!expected) continue;
        const auto replay = stream.capture(strategy.run);
        CHECK((run(data, {"first replay", replay}) == expected));
        CHECK((run(data, {"second replay", replay}) == expected));
      }
    }
  }
}

TEMPLATE_TEST_CASE("two threads with a context and a stream each work at once", "[conventions]", on_cpu, on_cuda) {
  // Each thread has data of its own, so that scratch which they shared would show.
  const bool is_cuda = TestType::make().backend() == backend::cuda;
  const auto work = [is_cuda](const call& entry, const context& ctx, std::uint64_t seed) {
    operands data(ctx, {.seed = seed});
    std::vector<std::optional<std::vector<std::uint8_t>>> results;
    for (const contender& strategy : entry.prepare(data, is_cuda ? large : small))
      results.push_back(run(data, strategy));
    return results;
  };
  std::optional<own_stream> streams[2];
  const auto make = [&](int i) { return is_cuda ? streams[i].emplace().ctx : TestType::make(); };
  const context first = make(0);
  const context second = make(1);

  for (const call& entry : catalogue::all_calls()) {
    CAPTURE(entry.name);
    auto other = std::async(std::launch::async, work, entry, second, 2);
    const auto own_results = work(entry, first, 1);
    const auto other_results = other.get();
    CHECK((own_results == work(entry, first, 1)));
    CHECK((other_results == work(entry, second, 2)));
  }
}

TEMPLATE_TEST_CASE("a call that runs out of memory at any point leaks nothing, and then works", "[conventions]", on_cpu,
                   on_cuda) {
  const auto memory = std::make_shared<failing_memory>(TestType::make());
  const context ctx = TestType::make(memory);
  for (const call& entry : catalogue::all_calls()) {
    operands data(ctx);
    for (const contender& strategy : entry.prepare(data, ctx.backend() == backend::cuda ? large : small)) {
      CAPTURE(entry.name, strategy.name);
      const auto expected = run(data, strategy);
      if (!expected) continue;
      const std::size_t held = memory->meter.held;
      // Each round fails one allocation later, until there is none left to fail.
      for (long allowed = 0;; ++allowed) {
        memory->countdown = allowed;
        try {
          const bool is_right = run(data, strategy) == expected;
          CHECK(is_right);
          break;
        } catch (const out_of_memory&) {
          CHECK(memory->meter.held == held);
        }
      }
      memory->countdown = -1;
    }
  }
}

TEST_CASE("a context works again after the device itself was full - on_cuda", "[conventions][.huge]") {
  const context ctx = on_cuda::make();
  operands data(ctx);
  const contender sort = catalogue::histogram_calls().front().prepare(data, 50'000'000).front();
  const auto expected = run(data, sort);
  {
    std::vector<buffer<char>> ballast;
    for (std::size_t bytes = std::size_t{1} << 33; bytes >= 1 << 24;) {
      try {
        ballast.emplace_back(ctx, bytes);
      } catch (const out_of_memory&) {
        bytes /= 2;
      }
    }
    CHECK_THROWS_AS(sort.run(), out_of_memory);
  }
  CHECK((run(data, sort) == expected));
}

TEST_CASE("an array in host memory is refused by name - on_cuda", "[conventions]") {
  const context ctx = on_cuda::make();
  for (const call& entry : catalogue::all_calls()) {
    const auto arrays = arrays_of(ctx, entry);
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      if (arrays[i].seen_as == visibility::hidden) continue;
      operands data(ctx, {.on_host = i});
      for (const contender& strategy : entry.prepare(data, small)) {
        CAPTURE(entry.name, strategy.name);
        CHECK_THROWS_SAYING(strategy.run(), argument_error, std::string(arrays[i].name) + " is in host memory");
      }
    }
  }
  ctx.synchronize();
}

TEMPLATE_TEST_CASE("an output that overlaps another argument is refused", "[conventions]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const call& entry : catalogue::all_calls()) {
    const auto arrays = arrays_of(ctx, entry);
    for (std::size_t output = 0; output < arrays.size(); ++output) {
      if (!arrays[output].is_output || arrays[output].seen_as == visibility::hidden) continue;
      for (std::size_t other = 0; other < output; ++other) {
        if (arrays[other].seen_as == visibility::hidden) continue;
        operands data(ctx, {.overlapping = {{other, output}}});
        for (const contender& strategy : entry.prepare(data, small)) {
          CAPTURE(entry.name, strategy.name, arrays[other].name, arrays[output].name);
          CHECK_THROWS_SAYING(strategy.run(), argument_error, "overlap in memory");
        }
      }
    }
  }
}

TEMPLATE_TEST_CASE("strategies agree on arrays that start at any element", "[conventions]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const call& entry : catalogue::all_calls()) {
    const std::size_t size = ctx.backend() == backend::cuda ? large : small;
    operands aligned(ctx);
    const auto expected = run(aligned, entry.prepare(aligned, size).back());
    REQUIRE(expected);
    operands data(ctx, {.offset = 1});
    for (const contender& strategy : entry.prepare(data, size)) {
      CAPTURE(entry.name, strategy.name);
      const auto results = run(data, strategy);
      CHECK((!results || results == expected));
    }
  }
}

}  // namespace heddle::test
