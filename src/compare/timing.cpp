#include <algorithm>
#include <chrono>
#include <memory>

#include <heddle/buffer.hpp>
#include <heddle/compare.hpp>

#if HEDDLE_HAS_CUDA
#include <heddle/detail/cuda_runtime.hpp>
#endif

namespace heddle {
namespace {

using clock = std::chrono::steady_clock;

double microseconds_since(clock::time_point start) {
  return std::chrono::duration<double, std::micro>(clock::now() - start).count();
}

/// `time_once` returns microseconds.
template <class Timer>
double median_of(Timer time_once, const timing_options& options) {
  const auto start = clock::now();
  std::vector<double> times{time_once()};
  while (std::ssize(times) < options.runs && microseconds_since(start) < options.budget_seconds * 1e6) {
    times.push_back(time_once());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

#if HEDDLE_HAS_CUDA
double median_by_events(const context& ctx, const std::function<void()>& work, const timing_options& options) {
  const detail::device_scope scope(ctx.hardware().device);
  const auto make_event = [] {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "create an event");
    return std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>(event, cudaEventDestroy);
  };
  const auto start = make_event();
  const auto stop = make_event();

  // Evicting by a read leaves no dirty lines to write back. It also keeps the GPU busy while the host enqueues `work`.
  buffer<std::uint8_t> filler(ctx, 5 * ctx.hardware().l2_cache);
  ctx.fill_bytes(filler.data(), 1, filler.size());

  const auto time_once = [&] {
    read_once(ctx, {filler});
    check_cuda(cudaEventRecord(start.get(), ctx.stream()), "record an event");
    work();
    check_cuda(cudaEventRecord(stop.get(), ctx.stream()), "record an event");
    // Not the stream: waiting on that lets the pool release scratch that the next run would have to map again.
    check_cuda(cudaEventSynchronize(stop.get()), "finish the timed work");
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read the time between events");
    return 1e3 * milliseconds;
  };
  return median_of(time_once, options);
}
#endif

}  // namespace

double median_microseconds(const context& ctx, const std::function<void()>& work, const timing_options& options) {
  if (options.runs < 1) throw argument_error("runs is ", options.runs, "; the least is 1");
  work();
  ctx.synchronize();
#if HEDDLE_HAS_CUDA
  if (ctx.backend() == backend::cuda && options.stopwatch == stopwatch::device) {
    return median_by_events(ctx, work, options);
  }
#endif
  const auto time_once = [&] {
    const auto start = clock::now();
    work();
    const double until_return = microseconds_since(start);
    ctx.synchronize();
    return options.stopwatch == stopwatch::enqueue ? until_return : microseconds_since(start);
  };
  return median_of(time_once, options);
}

}  // namespace heddle
