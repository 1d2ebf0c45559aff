// Times, checks and tabulates rival ways to do one job. Every function here that runs work blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <heddle/any_span.hpp>
#include <heddle/context.hpp>
#include <heddle/strategy.hpp>
#include <heddle/view.hpp>

namespace heddle {

enum class stopwatch : std::uint8_t {
  device,   ///< CUDA events around the work, with L2 evicted first. On the CPU back end, the same as `wall`.
  wall,     ///< The host's clock, from the call until the context has synchronised.
  enqueue,  ///< The host's clock, until the call returns: what a CUDA call costs the thread that makes it.
};

struct timing_options {
  int runs = 21;              ///< At most this many, after one to warm up.
  double budget_seconds = 1;  ///< No further run starts once this is spent.
  heddle::stopwatch stopwatch = stopwatch::device;
};

/// The median time of `work`, which runs on `ctx`.
double median_microseconds(const context& ctx, const std::function<void()>& work, const timing_options& options = {});

/// Enqueues one read of every byte of `arrays`: the limit for any job that has to look at all of its input.
void read_once(const context& ctx, const std::vector<any_span>& arrays);

struct contender {
  std::string name;
  std::function<void()> run;                   ///< Throws `unsupported_error` to be skipped.
  std::function<double()> estimate_seconds{};  ///< Optional: lets a hopeless run be skipped.
};

/// One contender for each strategy in the table. `run` takes the strategy.
template <class Strategy, class Run>
std::vector<contender> contenders_for(const Run& run) {
  std::vector<contender> all;
  all.reserve(strategies<Strategy>.size());
  for (const auto& entry : strategies<Strategy>) {
    all.push_back({std::string(entry.name), [run = std::decay_t<Run>(run), id = entry.id] { run(id); }});
  }
  return all;
}

/// Judges the output that the contenders share.
struct referee {
  std::function<void()> spoil;   ///< Called before a contender runs, so that it cannot live off an earlier result.
  std::function<bool()> agrees;  ///< Called after it.
};

namespace detail {
referee same_bytes(const context& ctx, span<cuda::std::byte> output, span<const cuda::std::byte> expected);
}

/// Accepts the bits of the first contender to run. `output` is in the memory of `ctx`.
template <contiguous Output>
referee same_as_first(const context& ctx, Output&& output) {
  return detail::same_bytes(ctx, cuda::std::as_writable_bytes(as_span(output)), {});
}

/// Accepts the bits of `expected`, a host range, which is copied.
template <contiguous Output>
referee same_as(const context& ctx, Output&& output, span<const element_of<Output>> expected) {
  if (expected.size() != output.size()) {
    throw argument_error("output has ", output.size(), " elements but expected has ", expected.size());
  }
  return detail::same_bytes(ctx, cuda::std::as_writable_bytes(as_span(output)), cuda::std::as_bytes(expected));
}

/// Accepts floats that are each within their `tolerance` of `expected`, or NaN where it is. Both host ranges are
/// copied.
referee close_to(const context& ctx, array_ref<float> output, span<const double> expected,
                 span<const double> tolerance);
referee close_to(const context& ctx, array_ref<double> output, span<const double> expected,
                 span<const double> tolerance);

struct comparison {
  struct result {
    std::string name;
    double microseconds;
    bool agrees;
  };
  struct skip {
    std::string name;
    std::string reason;
  };

  std::vector<result> results;
  std::vector<skip> skipped;

  bool all_agree() const;
};

struct compare_options {
  timing_options timing{};
  double max_seconds = 10;  ///< A contender whose estimate is above this is skipped.
};

comparison compare(const context& ctx, const std::vector<contender>& contenders, const referee& judge,
                   const compare_options& options = {});

/// A line for each contender: its time, its ratio to the best that agrees, and its verdict.
std::string tabulate(const comparison& outcome);

/// Times alone, with a column for each comparison under its heading. A result that disagrees is marked.
std::string tabulate(const std::vector<std::string>& headings, const std::vector<comparison>& columns);

}  // namespace heddle
