// Every strategy over bin count, sample count, skew and weights. `draw_map.py` draws it, and `automatic` is set by it.
#include <cstdint>
#include <string>
#include <type_traits>

#include <heddle/histogram.hpp>
#include <heddle/primitives/for_each.hpp>

#include "datasets/keys.hpp"
#include "harness.hpp"
#include "histogram/cub_histogram.cuh"
#include "primitives/reduce.hpp"

namespace heddle::bench {
namespace {

using datasets::distribution;

constexpr int most_sample_bits = 26;
constexpr int most_cub_bits = 22;  // past this, its scratch is tens of gigabytes

struct draw_sample {
  datasets::key_recipe recipe;
  std::uint32_t* keys;
  float* weights;

  __device__ void operator()(std::size_t i) const {
    keys[i] = static_cast<std::uint32_t>(datasets::key_at(recipe, i));
    weights[i] =
        static_cast<float>(1 + datasets::random_bits(3, i) % 100);  // whole, so that any order of sums is exact
  }
};

/// Summed over the samples or over the bins, these terms give the same total. That checks a result without a copy of
/// it.
template <class Amount>
struct checksum_term {
  const std::uint32_t* keys;  ///< Null: the index is the key.
  const Amount* amounts;      ///< Null: ones.

  __device__ std::uint64_t operator()(std::int64_t i) const {
    return datasets::random_bits(5, keys != nullptr ? keys[i] : i) *
           (amounts != nullptr ? std::uint64_t(amounts[i]) : 1);
  }
};

template <class Bin>
struct map_cell {
  static constexpr bool is_weighted = std::is_same_v<Bin, double>;
  using strategy = std::conditional_t<is_weighted, weighted_strategy, histogram_strategy>;

  explicit map_cell(const datasets::key_recipe& recipe)
      : keys(ctx, recipe.size), weights(ctx, recipe.size), bins(ctx, recipe.columns) {
    for_each_index(cuda_executor(ctx), recipe.size, draw_sample{recipe, keys.data(), weights.data()});
    expected = checksum(keys.size(), checksum_term<float>{keys.data(), is_weighted ? weights.data() : nullptr});
  }

  template <class Term>
  std::uint64_t checksum(std::size_t size, Term term) const {
    return heddle::detail::reduce_to_host(cuda_executor(ctx), size, term, sum_of<std::uint64_t>());
  }

  double time(const std::function<void()>& run) {
    return checked_time(ctx, run,
                        {[&] { ctx.fill_bytes(bins.data(), 0x41, bins.size_bytes()); },
                         [&] { return checksum(bins.size(), checksum_term<Bin>{nullptr, bins.data()}) == expected; }});
  }

  double time(strategy id) {
    if constexpr (is_weighted) {
      return time(
          [&] { weighted_histogram(ctx, {{keys, axis::integer(bins.size())}}, weights, bins, {.strategy = id}); });
    } else {
      return time([&] { bincount(ctx, keys, bins, {.strategy = id}); });
    }
  }

  context ctx = context::cuda();
  buffer<std::uint32_t> keys;
  buffer<float> weights;
  buffer<Bin> bins;
  std::uint64_t expected = 0;
};

struct map_ratios {
  std::vector<speedup> against_best;
  std::vector<speedup> on_sorted_input;  ///< An order, not a skew, and one that `automatic` cannot see.
  std::vector<speedup> against_peers;
  std::vector<speedup> at_256_bins;
};

template <class Bin>
void add_cell(const datasets::named_distribution& skew, int sample_bits, int bin_bits, map_ratios& ratios) {
  using cell_type = map_cell<Bin>;
  const std::string cell = (cell_type::is_weighted ? "map/weights/" : "map/counts/") + std::string(skew.name) +
                           "/samples:2^" + std::to_string(sample_bits) + "/bins:2^" + std::to_string(bin_bits) + "/";
  const datasets::key_recipe recipe{skew.id, std::size_t{1} << sample_bits, 1, 1U << bin_bits};
  const auto job = [=]() -> cell_type& { return fixture<cell_type>(cell, recipe); };

  auto& list = skew.id == distribution::sorted ? ratios.on_sorted_input : ratios.against_best;
  speedup& against_best = list.emplace_back(speedup{cell + "automatic", {}});
  for (const auto& entry : strategies<typename cell_type::strategy>) {
    add(cell + std::string(entry.name), [=] { return job().time(entry.id); });
    if (entry.reproducible && entry.name != "automatic") against_best.peers.push_back(cell + std::string(entry.name));
  }

  if constexpr (!cell_type::is_weighted) {
    if (sample_bits != most_sample_bits) return;
    add(cell + "read_once",
        [=] { return median_microseconds(job().ctx, [&] { read_once(job().ctx, {job().keys}); }); });
    if (bin_bits <= most_cub_bits) {
      add(cell + "cub",
          [=] { return job().time(cub_histogram(job().ctx, job().keys.data(), recipe.size, as_span(job().bins))); });
    }
    if (skew.id != distribution::uniform && skew.id != distribution::zipf) return;
    if (bin_bits == 8) ratios.at_256_bins.push_back({cell + "automatic", {cell + "cub"}});
    if (bin_bits >= 12 && bin_bits <= 26) {
      ratios.against_peers.push_back({cell + "automatic", {cell + "cub", cell + "global_atomics"}});
    }
  }
}

const suite map(suite::needs::gpu, [] {
  map_ratios ratios;
  for (const auto& skew : datasets::distributions) {
    if (skew.id == distribution::correlated || skew.id == distribution::four_hot) continue;
    for (int sample_bits = 11; sample_bits <= most_sample_bits; sample_bits += 3) {
      for (int bin_bits = 4; bin_bits <= 28; bin_bits += 2) {
        add_cell<std::uint32_t>(skew, sample_bits, bin_bits, ratios);
        add_cell<double>(skew, sample_bits, bin_bits, ratios);
      }
    }
  }
  add_target("map: automatic against the best reproducible strategy, in 95% of the cells", 1 / 1.15,
             ratios.against_best, summary::fifth_percentile);
  add_target("map: the same in every cell", 1 / 1.5, ratios.against_best);
  add_target("map: the same on sorted input", 0, ratios.on_sorted_input);
  add_target("2^26 samples, 2^12 to 2^26 bins: against CUB and global atomics", 4, ratios.against_peers,
             summary::geometric_mean);
  add_target("2^26 samples, 2^12 to 2^26 bins: the same in every cell", 1.2, ratios.against_peers);
  add_target("2^26 samples, 256 bins: against CUB", 1.3, ratios.at_256_bins);
});

}  // namespace
}  // namespace heddle::bench
