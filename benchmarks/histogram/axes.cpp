// `histogram` and `weighted_histogram` on 256 x 256 bins: sample types, kinds of axis, views, masks and weights.
// `../cupy_peer.py` sets the wall-clock times beside CuPy's.
#include <fmt/format.h>

#include "histogram/joint_job.hpp"

namespace heddle::bench {
namespace {

using datasets::distribution;

constexpr std::size_t main_size = 10 << 20;

template <class T>
double by_edges(joint_job<T>& job) {
  const axis equal = job.own_axis();
  std::vector<double> edges(joint_side + 1);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = std::lerp(equal.low(), equal.high(), double(i) / joint_side);
  return job.time(axis::from_edges(job.ctx, edges));
}

template <class T>
double masked(joint_job<T>& job) {
  const buffer mask(job.ctx, std::vector<std::uint8_t>(job.a.size(), 1));
  const axis bins = job.own_axis();
  return job.time([&] { histogram(job.ctx, {{job.a, bins}, {job.b, bins}}, job.counts, {.mask = mask}); });
}

/// One of the two inputs gets a gap after each of its rows.
template <class T>
double pitched(joint_job<T>& job) {
  constexpr std::size_t columns = 1280;
  constexpr std::size_t pitch = 1301;
  const std::size_t rows = job.a.size() / columns;
  buffer<T> padded(job.ctx, rows * pitch);
  for (std::size_t row = 0; row < rows; ++row) {
    job.ctx.copy_bytes(padded.data() + row * pitch, job.a.data() + row * columns, columns * sizeof(T));
  }
  const axis bins = job.own_axis();
  return job.time(
      [&] { histogram(job.ctx, {{as_pitched(padded, rows, columns, pitch), bins}, {job.b, bins}}, job.counts); });
}

/// On 256 x 256 bins, or on the 256 of the first axis alone.
template <class Sum>
double weighted(joint_job<float>& job, const datasets::key_recipe& recipe, std::size_t rank, weighted_strategy strategy,
                stopwatch clock) {
  const auto keys = datasets::make_keys(recipe);
  std::vector<float> host_weights(keys.size());
  std::vector<Sum> expected(rank == 2 ? joint_bins : joint_side);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    host_weights[i] = static_cast<float>(datasets::random_bits(3, i) % 1024) / 1024;  // so that any order is exact
    Sum& sum = expected[rank == 2 ? keys[i] : keys[i] / joint_side];
    sum = sum + Sum(host_weights[i]);
  }
  const buffer weights(job.ctx, host_weights);
  buffer<Sum> sums(job.ctx, expected.size());
  std::vector<dimension> dimensions{{job.a, job.own_axis()}, {job.b, job.own_axis()}};
  if (rank == 1) dimensions.pop_back();
  return checked_time(
      job.ctx, [&] { weighted_histogram(job.ctx, dimensions, weights, sums, {.strategy = strategy}); },
      same_as(job.ctx, sums, expected), clock);
}

void add_weights(const std::string& input, const datasets::key_recipe& recipe,
                 const std::function<joint_job<float>&()>& job) {
  add(input + "wall/counts", [=] {
    joint_job<float>& pairs = job();
    const std::vector<dimension> dimensions{{pairs.a, pairs.own_axis()}, {pairs.b, pairs.own_axis()}};
    return checked_time(
        pairs.ctx, [&] { histogram(pairs.ctx, dimensions, pairs.counts); }, pairs.judge, stopwatch::wall);
  });
  for (const auto strategy : {weighted_strategy::automatic, weighted_strategy::atomic}) {
    const auto named = [&](const char* job_name) { return fmt::format("{}{}/{}", input, job_name, name(strategy)); };
    add(named("wall/weights"), [=] { return weighted<double>(job(), recipe, 2, strategy, stopwatch::wall); });
    add(named("weights"), [=] { return weighted<double>(job(), recipe, 2, strategy, stopwatch::device); });
    add(named("squares"), [=] { return weighted<weighted_sum>(job(), recipe, 2, strategy, stopwatch::device); });
    add(named("weights_1d"), [=] { return weighted<double>(job(), recipe, 1, strategy, stopwatch::device); });
  }
}

template <class T>
std::vector<speedup> add_type(const std::string& label, std::size_t size, std::size_t skew = 0) {
  std::vector<speedup> against_reading;
  const bool is_main_job = std::is_same_v<T, float> && size == main_size;
  for (const auto& [shape, shape_name] : datasets::distributions) {
    if (!is_main_job && shape != distribution::uniform) continue;
    const std::string input = fmt::format("axes/{}/{}/{}/", label, name(element_type_of<T>), shape_name);
    const datasets::key_recipe recipe{.shape = shape, .size = size};
    const auto job = [=]() -> auto& { return fixture<joint_job<T>>(input, context::cuda(), recipe, skew); };
    add(input + "read_once", [=] { return job().time_reading(); });
    add(input + "regular", [=] { return job().time(job().own_axis()); });
    against_reading.push_back({input + "regular", {input + "read_once"}});
    if (shape == distribution::uniform && size == main_size) {
      add(input + "edges", [=] { return by_edges(job()); });
      add(input + "masked", [=] { return masked(job()); });
      add(input + "pitched", [=] { return pitched(job()); });
    }
    if constexpr (std::is_same_v<T, float>) {
      if (is_main_job) add_weights(input, recipe, job);
    }
  }
  return against_reading;
}

const suite axes(suite::needs::gpu, [] {
  add_target("10 Mi float pairs on regular axes: against reading once", 0.6, add_type<float>("10Mi", main_size));
  add_type<double>("10Mi", main_size);
  add_type<std::int32_t>("10Mi", main_size);
  add_type<std::uint16_t>("10Mi", main_size);
  add_type<std::uint8_t>("10Mi", main_size);
  add_type<float>("unaligned", 137'000'001, 1);
  add_type<float>("small", 9'973);
});

}  // namespace
}  // namespace heddle::bench
