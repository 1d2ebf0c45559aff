#include "harness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <map>
#include <optional>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace heddle::bench {
namespace {

struct target {
  std::string title;
  double floor;
  std::vector<speedup> ratios;
  summary kind;
};

struct run_state {
  std::map<std::string, double> microseconds;
  std::vector<target> targets;
  bool failed = false;
};

run_state& current_run() {
  static run_state state;
  return state;
}

const suite* first_suite = nullptr;

std::optional<double> measured(const speedup& ratio) {
  const auto& times = current_run().microseconds;
  double peer = std::numeric_limits<double>::infinity();
  for (const std::string& name : ratio.peers) {
    if (times.contains(name)) peer = std::min(peer, times.at(name));
  }
  if (!times.contains(ratio.ours) || std::isinf(peer)) return std::nullopt;
  return peer / times.at(ratio.ours);
}

void report(const target& goal) {
  std::vector<double> values;
  for (const speedup& ratio : goal.ratios) {
    const auto value = measured(ratio);
    if (!value) return;
    values.push_back(*value);
  }
  double log_sum = 0;
  for (const double value : values) log_sum += std::log(value);
  const auto [worst, best] = std::ranges::minmax_element(values);
  const bool is_mean = goal.kind == summary::geometric_mean;
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  const double figure = is_mean ? std::exp(log_sum / static_cast<double>(values.size()))
                                : sorted[goal.kind == summary::fifth_percentile ? sorted.size() / 20 : 0];
  const char* verdict = figure >= goal.floor ? "met" : "MISSED";
  fmt::print("{:<7}{:7.3f} {:<8} {}\n", goal.floor > 0 ? verdict : "", figure,
             goal.floor > 0 ? fmt::format(">= {:.3g}", goal.floor) : "", goal.title);
  if (values.size() > 1) {
    fmt::print("{:24}{}{:.2f} to {:.2f}, least on {}\n", "", is_mean ? "geometric mean of " : "", *worst, *best,
               goal.ratios[worst - values.begin()].ours);
  }
}

}  // namespace

suite::suite(needs what, void (*definition)()) noexcept
    : requirement(what), define(definition), next(std::exchange(first_suite, this)) {}

void add(const std::string& name, std::function<double()> measure) {
  // One iteration: `measure` repeats the work itself, with L2 evicted between runs, and takes the median.
  const auto body = [name, measure = std::move(measure)](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) {
      try {
        const double microseconds = measure();
        current_run().microseconds[name] = microseconds;
        state.SetIterationTime(microseconds * 1e-6);
      } catch (const std::exception& failure) {
        current_run().failed |= dynamic_cast<const unsupported_error*>(&failure) == nullptr;
        state.SkipWithError(failure.what());
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

double checked_time(const context& ctx, const std::function<void()>& run, const referee& judge, stopwatch clock) {
  const comparison outcome = compare(
      ctx, {{"", run}}, judge,
      {.timing = {.runs = 41, .budget_seconds = ctx.backend() == backend::cpu ? 0.2 : 0.02, .stopwatch = clock}});
  if (!outcome.skipped.empty()) throw unsupported_error(outcome.skipped.front().reason);
  if (!outcome.all_agree()) throw error("wrong result");
  return outcome.results.front().microseconds;
}

void add_target(const std::string& title, double floor, std::vector<speedup> ratios, summary kind) {
  if (!ratios.empty()) current_run().targets.push_back({title, floor, std::move(ratios), kind});
}

void add_time_limit(const std::string& title, double microseconds, const std::vector<std::string>& benchmarks) {
  const std::string limit = fmt::format("{}, within {:g} microseconds", title, microseconds);
  current_run().microseconds[limit] = microseconds;
  std::vector<speedup> ratios;
  ratios.reserve(benchmarks.size());
  for (const std::string& name : benchmarks) ratios.push_back({name, {limit}});
  add_target(limit, 1, std::move(ratios));
}

std::shared_ptr<void>& detail::fixture_slot(int level, const std::string& name) {
  static std::array<std::pair<std::string, std::shared_ptr<void>>, 2> slots;
  auto& [held, slot] = slots.at(level);
  if (std::exchange(held, name) != name) slot.reset();
  return slot;
}

}  // namespace heddle::bench

int main(int argc, char** argv) try {
  using namespace heddle::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const bool has_gpu = heddle::cuda_available();
  benchmark::AddCustomContext("gpu", has_gpu ? heddle::context::cuda().description() : "none");
  for (const suite* entry = first_suite; entry != nullptr; entry = entry->next) {
    if (has_gpu || entry->requirement != suite::needs::gpu) entry->define();
  }

  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  for (const int level : {0, 1}) detail::fixture_slot(level, {});  // frees the last fixtures while CUDA is still up

  fmt::print("\nTargets: the peer's time over heddle's\n");
  for (const auto& goal : current_run().targets) report(goal);
  return current_run().failed ? 1 : 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
