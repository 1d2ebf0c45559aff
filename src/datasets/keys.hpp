// Keys and pairs in the distributions that the demo, the benchmarks and the tests share.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "datasets/random.hpp"

namespace heddle::datasets {

enum class distribution : std::uint8_t { uniform, correlated, zipf, sorted, four_hot, mostly_one, one_bin };

struct named_distribution {
  distribution id;
  std::string_view name;
};

inline constexpr auto distributions = std::to_array<named_distribution>({
    {distribution::uniform, "uniform"},
    {distribution::correlated, "correlated"},  // a bell along the diagonal, like two views of one scene
    {distribution::zipf, "zipf"},              // rank r has a share near 1 / r; ranks are scattered over the bins
    {distribution::sorted, "sorted"},          // every bin in turn, in runs of equal length
    {distribution::four_hot, "4-hot-bins"},
    {distribution::mostly_one, "70%-one-bin"},  // the rest is uniform
    {distribution::one_bin, "one-bin"},
});

struct key_recipe {
  distribution shape = distribution::uniform;
  std::size_t size = 0;
  std::uint32_t rows = 256;
  std::uint32_t columns = 256;
  std::uint64_t seed = 1;
};

HEDDLE_HOST_DEVICE inline std::uint64_t correlated_key(const key_recipe& recipe, std::uint64_t bits) {
  const auto byte = [bits](int i) { return static_cast<std::int64_t>(bits >> 8 * i & 0xff); };
  const std::int64_t bell = byte(0) + byte(1) + byte(2) + byte(3);  // below 1024
  const std::int64_t noise = byte(4) % 8 - byte(5) % 8;
  const std::int64_t near = bell * recipe.columns / 1024 + noise;
  const std::int64_t column = near < 0 ? 0 : near < recipe.columns ? near : recipe.columns - 1;
  return bell * recipe.rows / 1024 * recipe.columns + column;
}

HEDDLE_HOST_DEVICE inline std::uint64_t key_at(const key_recipe& recipe, std::uint64_t index) {
  const std::uint64_t bins = std::uint64_t{recipe.rows} * recipe.columns;
  const std::uint64_t bits = random_bits(recipe.seed, index);
  const double fraction = random_fraction(recipe.seed, index);
  const auto bin_of_rank = [&](std::uint64_t rank) { return random_bits(~recipe.seed, rank) % bins; };
  switch (recipe.shape) {
    case distribution::uniform: return bits % bins;
    case distribution::correlated: return correlated_key(recipe, bits);
    case distribution::zipf:
      return bin_of_rank(static_cast<std::uint64_t>(pow(static_cast<double>(bins + 1), fraction)));
    case distribution::sorted: return index * bins / recipe.size;
    case distribution::four_hot: return bin_of_rank(bits % 4);
    case distribution::mostly_one: return fraction < 0.7 ? bin_of_rank(0) : bits % bins;
    case distribution::one_bin: break;
  }
  return bin_of_rank(0);
}

/// Keys below rows x columns.
std::vector<std::uint32_t> make_keys(const key_recipe& recipe);

template <class T>
struct pairs {
  std::vector<T> a;
  std::vector<T> b;
};

/// The row and the column of each key.
template <class T>
pairs<T> split_keys(const std::vector<std::uint32_t>& keys, std::uint32_t columns = 256) {
  pairs<T> result{std::vector<T>(keys.size()), std::vector<T>(keys.size())};
#pragma omp parallel for
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t row = keys[i] / columns;
    result.a[i] = static_cast<T>(row);
    result.b[i] = static_cast<T>(keys[i] % columns);
  }
  return result;
}

/// The reference that timed results are checked against: a plain loop.
std::vector<std::uint32_t> plain_counts(const std::vector<std::uint32_t>& keys, std::size_t bins);

}  // namespace heddle::datasets
