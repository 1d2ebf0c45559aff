#include "datasets/keys.hpp"

namespace heddle::datasets {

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
