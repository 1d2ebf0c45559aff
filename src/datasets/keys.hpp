// Keys and pairs in the distributions that the demo, the benchmarks and the tests share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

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
    result.a[i] = static_cast<T>(keys[i] / columns);
    result.b[i] = static_cast<T>(keys[i] % columns);
  }
  return result;
}

/// The reference that timed results are checked against: a plain loop.
std::vector<std::uint32_t> plain_counts(const std::vector<std::uint32_t>& keys, std::size_t bins);

}  // namespace heddle::datasets
