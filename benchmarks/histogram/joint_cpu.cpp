// The 256 x 256 histogram on the CPU, beside Boost.Histogram on the same threads.
#include <algorithm>
#include <array>
#include <set>

#include <boost/histogram.hpp>

#include <heddle/primitives/cpu/executor.hpp>

#include "histogram/joint_job.hpp"

namespace heddle::bench {
namespace {

namespace bh = boost::histogram;

template <class T>
auto boost_axis() {
  using none = bh::axis::option::none_t;
  if constexpr (std::is_floating_point_v<T>) {
    return bh::axis::regular<double, bh::use_default, bh::axis::null_type, none>(joint_side, joint_low, joint_high);
  } else {
    return bh::axis::integer<int, bh::axis::null_type, none>(0, joint_side);
  }
}

/// Boost at its best: static axes without flow bins, plain 32-bit cells, and a histogram per thread.
template <class T, class Fill>
double time_boost(joint_job<T>& job, Fill fill) {
  const auto axis = boost_axis<T>();
  const cpu_executor exec(job.ctx);
  std::vector parts(exec.threads(), bh::make_histogram_with(std::vector<std::uint32_t>(), axis, axis));
  return job.time([&] {
    exec.run_tasks(parts.size(), [&](std::size_t part) {
      const auto share = heddle::detail::even_share(job.a.size(), part, parts.size());
      parts[part].reset();
      // Boost's first axis varies fastest.
      fill(parts[part], job.b.data() + share.first, job.a.data() + share.first, share.size);
    });
    for (std::size_t part = 1; part < parts.size(); ++part) parts[0] += parts[part];
    std::copy(parts[0].begin(), parts[0].end(), job.counts.data());
  });
}

template <class T>
double boost_by_sample(joint_job<T>& job) {
  return time_boost(job, [](auto& histogram, const T* x, const T* y, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) histogram(x[i], y[i]);
  });
}

template <class T>
double boost_by_array(joint_job<T>& job) {
  return time_boost(job, [](auto& histogram, const T* x, const T* y, std::size_t size) {
    histogram.fill(std::array{span<const T>(x, size), span<const T>(y, size)});
  });
}

template <class T>
void add_type(int threads) {
  const std::string type = name(element_type_of<T>);
  const std::string prefix = "histogram2d_cpu/threads:" + std::to_string(threads) + "/" + type + "/";
  std::vector<speedup> flat_and_one_bin;
  for (const auto& [shape, shape_name] : datasets::distributions) {
    const std::string input = prefix + std::string(shape_name) + "/";
    const datasets::key_recipe recipe{.shape = shape, .size = 10 << 20};
    const auto job = [=]() -> auto& {
      return fixture<joint_job<T>>(input, context::cpu({.threads = threads}), recipe);
    };
    add(input + "automatic", [=] { return job().time(histogram_strategy::automatic); });
    add(input + "boost_by_sample", [=] { return boost_by_sample(job()); });
    add(input + "boost_by_array", [=] { return boost_by_array(job()); });
    if (shape == datasets::distribution::uniform || shape == datasets::distribution::one_bin) {
      flat_and_one_bin.push_back({input + "automatic", {input + "boost_by_sample", input + "boost_by_array"}});
    }
  }
  add_target(context::cpu({.threads = threads}).description() + ", 10 Mi " + type + " pairs: against Boost.Histogram",
             std::is_floating_point_v<T> ? 1.5 : 2, flat_and_one_bin);
}

const suite joint_cpu(suite::needs::nothing, [] {
  for (const int threads : std::set{1, context::cpu().hardware().processors}) {
    add_type<std::int32_t>(threads);
    add_type<std::uint8_t>(threads);
    add_type<float>(threads);
    add_type<double>(threads);
  }
});

}  // namespace
}  // namespace heddle::bench
