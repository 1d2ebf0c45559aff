#include "datasets/keys.hpp"

#include <algorithm>
#include <cmath>

#include "datasets/random.hpp"

namespace heddle::datasets {
namespace {

std::uint64_t correlated_key(const key_recipe& recipe, std::uint64_t bits) {
  const auto byte = [bits](int i) { return static_cast<std::int64_t>(bits >> 8 * i & 0xff); };
  const std::int64_t bell = byte(0) + byte(1) + byte(2) + byte(3);  // below 1024
  const std::int64_t noise = byte(4) % 8 - byte(5) % 8;
  const std::int64_t column = std::clamp<std::int64_t>(bell * recipe.columns / 1024 + noise, 0, recipe.columns - 1);
  return bell * recipe.rows / 1024 * recipe.columns + column;
}

std::uint64_t key_at(const key_recipe& recipe, std::uint64_t index) {
  const std::uint64_t bins = std::uint64_t{recipe.rows} * recipe.columns;
  const std::uint64_t bits = random_bits(recipe.seed, index);
  const double fraction = random_fraction(recipe.seed, index);
  const auto bin_of_rank = [&](std::uint64_t rank) { return random_bits(~recipe.seed, rank) % bins; };
  switch (recipe.shape) {
    case distribution::uniform: return bits % bins;
    case distribution::correlated: return correlated_key(recipe, bits);
    case distribution::zipf: return bin_of_rank(static_cast<std::uint64_t>(std::pow(bins + 1, fraction)));
    case distribution::sorted: return index * bins / recipe.size;
    case distribution::four_hot: return bin_of_rank(bits % 4);
    case distribution::mostly_one: return fraction < 0.7 ? bin_of_rank(0) : bits % bins;
    case distribution::one_bin: break;
  }
  return bin_of_rank(0);
}

}  // namespace

std::vector<std::uint32_t> make_keys(const key_recipe& recipe) {
  std::vector<std::uint32_t> keys(recipe.size);
#pragma omp parallel for
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<std::uint32_t>(key_at(recipe, i));
  return keys;
}

std::vector<std::uint32_t> plain_counts(const std::vector<std::uint32_t>& keys, std::size_t bins) {
  std::vector<std::uint32_t> counts(bins);
  for (const std::uint32_t key : keys) ++counts[key];
  return counts;
}

}  // namespace heddle::datasets
