// PageRank as nothing but planned products. A surfer who stops following links goes to one extra page, the hub, which
// leads to all others alike. The ranks are the share of time spent on each page that is not the hub.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include <heddle/spmv.hpp>

int main() try {
  constexpr int pages = 20'000;
  constexpr int hub = pages;
  constexpr double damping = 0.85;

  // Column `from` has the chances of each next page. Links favour low numbers, and some pages have none.
  std::mt19937 random(1);
  std::vector<std::int32_t> to;
  std::vector<std::int32_t> from;
  std::vector<double> chances;
  const auto add = [&](int source, int target, double chance) {
    from.push_back(source);
    to.push_back(target);
    chances.push_back(chance);
  };
  for (int page = 0; page < pages; ++page) {
    const int links = static_cast<int>(random() % 12);
    for (int i = 0; i < links; ++i) add(page, static_cast<int>(random() % (1 + random() % pages)), damping / links);
    add(page, hub, links == 0 ? 1 : 1 - damping);
    add(hub, page, 1.0 / pages);
  }

  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer rows(ctx, to);
  const heddle::buffer columns(ctx, from);
  const heddle::buffer values(ctx, chances);
  const auto step = heddle::to_csr(ctx, heddle::as_coo(pages + 1, pages + 1, rows, columns, values));
  const heddle::spmv_plan plan(ctx, step.view());

  heddle::buffer shares(ctx, std::vector(pages + 1, 1.0 / (pages + 1)));
  heddle::buffer<double> next(ctx, pages + 1);
  for (int i = 0; i < 50; ++i) {
    heddle::spmv(ctx, plan, shares, next);
    std::swap(shares, next);
  }

  // One more step, by a plain loop, should change nothing.
  const std::vector<double> ranks = shares.to_vector();
  std::vector<double> change = ranks;
  for (std::size_t i = 0; i < chances.size(); ++i) change[to[i]] -= chances[i] * ranks[from[i]];
  const double residual = std::sqrt(std::inner_product(change.begin(), change.end(), change.begin(), 0.0));
  const auto top = std::max_element(ranks.begin(), ranks.end() - 1);
  std::cout << "page " << top - ranks.begin() << " leads with " << *top / (1 - ranks[hub]) << "; residual " << residual
            << '\n';
  return residual < 1e-12 && *top > 1.0 / pages ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
