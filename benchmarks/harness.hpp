// Joins heddle's timing to Google Benchmark, and holds the speed targets, which are ratios of times from one run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <heddle/buffer.hpp>
#include <heddle/compare.hpp>

namespace heddle::bench {

/// A static one of these adds a file's benchmarks and targets when the program starts.
struct suite {
  enum class needs : std::uint8_t { nothing, gpu };
  suite(needs requirement, void (*define)()) noexcept;

  needs requirement;
  void (*define)();
  const suite* next;
};

/// `measure` returns microseconds. It throws `unsupported_error` to be skipped, and anything else to fail the run.
void add(const std::string& name, std::function<double()> measure);

/// The median time of `run`, whose result `judge` must accept.
double checked_time(const context& ctx, const std::function<void()>& run, const referee& judge,
                    stopwatch clock = stopwatch::device);

/// Adds a benchmark for each of a workload's strategies, on the GPU if there is one. `set_up(ctx, race)` makes the
/// arrays and returns `race(run, referee)`, where `run` takes a strategy.
template <class Strategy, class SetUp>
void add_comparison(const std::string& prefix, SetUp set_up) {
  for (const auto& entry : strategies<Strategy>) {
    add(prefix + std::string(entry.name), [=] {
      const context ctx = cuda_available() ? context::cuda() : context::cpu();
      return set_up(ctx, [&](auto run, const referee& judge) {
        run(strategies<Strategy>.front().id);  // for a judge that goes by the first result
        if (!judge.agrees()) throw error("wrong result");
        return checked_time(ctx, [&] { run(entry.id); }, judge);
      });
    });
  }
}

/// The time of the fastest of `peers` over that of `ours`.
struct speedup {
  std::string ours;
  std::vector<std::string> peers;
};

enum class summary : std::uint8_t { worst, geometric_mean, fifth_percentile };

/// Reported after the run, if all of its benchmarks ran. A floor of 0 only reports the figure.
void add_target(const std::string& title, double floor, std::vector<speedup> ratios, summary kind = summary::worst);

/// A target in microseconds, which each of `benchmarks` must stay within. Its figure is the limit over the time.
void add_time_limit(const std::string& title, double microseconds, const std::vector<std::string>& benchmarks);

namespace detail {
std::shared_ptr<void>& fixture_slot(int level, const std::string& name);
}

/// The fixture called `name`, made from `arguments` unless it was the last one asked for. Only one is kept for
/// each `Level`, 0 or 1, so that one can be made from another.
template <class Fixture, int Level = 0, class... Arguments>
Fixture& fixture(const std::string& name, const Arguments&... arguments) {
  std::shared_ptr<void>& slot = detail::fixture_slot(Level, name);
  if (!slot) slot = std::make_shared<Fixture>(arguments...);
  return *static_cast<Fixture*>(slot.get());
}

}  // namespace heddle::bench
