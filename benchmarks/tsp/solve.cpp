// Batches on both back ends, and single instances on the CPU.
#include <set>

#include <heddle/primitives/cpu/executor.hpp>

#include "tsp/tour_job.hpp"

namespace heddle::bench {
namespace {

/// A sample of the lengths is checked against `solve_tsp` on the CPU.
template <class T>
double time_batch(const context& ctx, std::size_t count, std::size_t cities) {
  const auto host = datasets::make_distances<T>(cities, count);
  const buffer distances(ctx, host);
  buffer<std::int32_t> orders(ctx, count * cities);
  buffer<tour_summary> summaries(ctx, count);
  const auto agrees = [&] {
    for (std::size_t i = 0; i < count; i += count / 7) {
      const double length =
          solve_tsp(context::cpu(), matrix_view<const T>(&host[i * cities * cities], cities, cities)).length;
      if (!(std::abs(summaries.read(i).length - length) <= 1e-5 * length)) return false;
    }
    return true;
  };
  return checked_time(
      ctx, [&] { solve_tsp_batch(ctx, cuda::std::mdspan(distances.data(), count, cities, cities), orders, summaries); },
      {[&] { ctx.fill_bytes(summaries.data(), 0, summaries.size_bytes()); }, agrees});
}

template <class T>
std::string add_batch(backend kind, std::size_t count, std::size_t cities) {
  const std::string label = "tsp/batch/" + std::string(name(kind)) + cities_label(cities) + name(element_type_of<T>) +
                            "/tours:" + std::to_string(count);
  add(label, [=] { return time_batch<T>(kind == backend::cuda ? context::cuda() : context::cpu(), count, cities); });
  return label;
}

/// Each thread takes the paths that start with some pairs of cities.
double time_next_permutation(tour_job& job) {
  const auto cities = static_cast<int>(job.cities);
  std::vector<float> lengths(job.cities * (job.cities - 1));
  const auto run = [&] {
    cpu_executor(job.ctx).run_tasks(lengths.size(), [&](std::size_t pair) {
      const int first = static_cast<int>(pair) % cities;
      lengths[pair] = datasets::plain_shortest_path(job.host, job.cities,
                                                    {first, (first + 1 + static_cast<int>(pair) / cities) % cities});
    });
  };
  return job.time(run, [&] { return std::ranges::min(lengths); }, stopwatch::wall);
}

const suite batches(suite::needs::gpu, [] {
  constexpr std::size_t count = 100'000;
  add_time_limit("100,000 tours of 12 cities, at 10 million a second", count / 10.0,
                 {add_batch<float>(backend::cuda, count, 12), add_batch<std::int32_t>(backend::cuda, count, 12)});
  add_batch<double>(backend::cuda, count, 12);
  add_batch<float>(backend::cuda, count, 7);
  add_batch<float>(backend::cuda, 10'000, 13);
  add_batch<float>(backend::cuda, 10'000, 15);
  add_batch<float>(backend::cuda, 100, 20);
});

const suite on_cpu(suite::needs::nothing, [] {
  for (const int threads : std::set{2, context::cpu().hardware().processors}) {
    const auto label = [=](std::size_t cities) {
      return "tsp/cpu/threads:" + std::to_string(threads) + cities_label(cities);
    };
    const auto job = [=](std::size_t cities) -> auto& {
      return fixture<tour_job>(label(cities), context::cpu({threads}), cities);
    };
    add(label(11) + "next_permutation", [=] { return time_next_permutation(job(11)); });
    for (const auto& entry : strategies<tsp_strategy>) {
      add(label(11) + std::string(entry.name), [=] { return job(11).time({.open = true, .strategy = entry.id}); });
    }
    add(label(24) + "held_karp", [=] { return job(24).time({}); });
    const std::string where = context::cpu({threads}).description();
    add_target(where + ", 11 cities exhaustively: against std::next_permutation", 20,
               {{label(11) + "exhaustive", {label(11) + "next_permutation"}}});
    if (threads == 2) add_time_limit(where + ", 24 cities", 3e6, {label(24) + "held_karp"});
  }
  add_batch<float>(backend::cpu, 1000, 12);
});

}  // namespace
}  // namespace heddle::bench
