#include <algorithm>
#include <vector>

#include <heddle/primitives/count.hpp>
#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/sort_pairs.hpp>

#include "spmv/plan/cached_columns.hpp"
#include "spmv/plan/tuning.hpp"

namespace heddle::detail {
namespace {

constexpr int use_bits = 24;
constexpr std::uint32_t most_uses = (1U << use_bits) - 1;

struct rank_column {
  const std::uint64_t* uses;
  std::uint32_t* rarity;
  std::uint32_t* column;

  __device__ void operator()(std::size_t i) const {
    rarity[i] = most_uses - static_cast<std::uint32_t>(min(uses[i], std::uint64_t{most_uses}));
    column[i] = static_cast<std::uint32_t>(i);
  }
};

struct set_code {
  span<const std::uint32_t> cached;
  std::uint32_t* code_of_column;

  __device__ void operator()(std::uint32_t column) const {
    const auto count = static_cast<std::uint32_t>(cached.size());
    const std::uint32_t place = first_where(0U, count, [&](std::uint32_t i) { return cached[i] >= column; });
    code_of_column[column] = place < count && cached[place] == column ? place : column + count;
  }
};

struct look_up {
  const std::uint32_t* table;
  std::uint32_t* items;

  __device__ void operator()(std::size_t i) const { items[i] = table[items[i]]; }
};

std::vector<std::uint32_t> first_on_host(const context& ctx, const buffer<std::uint32_t>& items, std::size_t count) {
  std::vector<std::uint32_t> host(std::min(count, items.size()));
  ctx.copy_bytes(host.data(), items.data(), host.size() * sizeof(std::uint32_t));
  ctx.synchronize();
  return host;
}

}  // namespace

buffer<std::uint32_t> cache_columns(const context& ctx, span<std::uint32_t> columns, std::size_t column_count,
                                    std::size_t capacity) {
  if (columns.size() < plan_tuning::large_entries || column_count > std::min(columns.size(), max_bins)) return {ctx, 0};
  const cuda_executor exec(ctx);
  buffer<std::uint64_t> uses(ctx, column_count);
  count_by_sort(exec, samples(columns), cuda::std::identity(), uses);
  buffer<std::uint32_t> rarity(ctx, column_count);
  buffer<std::uint32_t> ranking(ctx, column_count);
  for_each_index(exec, column_count, rank_column{uses.data(), rarity.data(), ranking.data()});
  sort_pairs(ctx, rarity, ranking, use_bits);

  // Every block loads the whole cache, so a column has to be used about as often as there are blocks.
  std::size_t count = 0;
  double served = 0;
  for (const std::uint32_t rare : first_on_host(ctx, rarity, capacity)) {
    if (most_uses - rare < exec.multiprocessors() / 2) break;
    ++count;
    served += most_uses - rare;
  }
  if (served < plan_tuning::least_cached_share * static_cast<double>(columns.size())) return {ctx, 0};

  // In the columns' own order, so that neighbours still share a page.
  buffer<std::uint32_t> cached(ctx, count);
  auto ignored = buffer<std::uint32_t>::zeros(ctx, count);
  ctx.copy_bytes(cached.data(), ranking.data(), cached.size_bytes());
  sort_pairs(ctx, cached, ignored, bits_for(column_count));

  buffer<std::uint32_t> code_of_column(ctx, column_count);
  for_each_index(exec, column_count, set_code{as_span(cached), code_of_column.data()});
  for_each_index(exec, columns.size(), look_up{code_of_column.data(), columns.data()});
  return cached;
}

}  // namespace heddle::detail
