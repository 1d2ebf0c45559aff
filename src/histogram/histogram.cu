#include <heddle/histogram.hpp>
#include <heddle/primitives/count.hpp>
#include <heddle/primitives/for_each.hpp>

#include "histogram/job.hpp"
#include "histogram/plain_column.hpp"

namespace heddle {
namespace detail {
namespace {

void count_column(const context& ctx, std::size_t size, const key_column& keys, count_span counts,
                  const count_options& options) {
  with_executor(ctx, [&](const auto& exec) { count_keys(exec, samples(size, keys), first_column(), counts, options); });
}

struct store_edge {
  regular_edges edge;
  double* edges;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const { edges[i] = edge(static_cast<double>(i)); }
};

}  // namespace

buffer<double> write_edges(const context& ctx, const axis& bins) {
  buffer<double> edges(ctx, bins.bins());  // a search never reads the last
  const store_edge store{regular_edges::of(bins), edges.data()};
  with_executor(ctx, [&](const auto& exec) { for_each_index(exec, edges.size(), store); });
  return edges;
}

void histogram_job::count_dropped(const context& ctx, std::uint64_t* dropped, bool accumulate) const {
  // Each axis shrinks to one bin, and the key becomes the number of axes that a sample misses.
  key_column misses = keys;
  misses.source.image_bins = 0;
  misses.source.counts_misses = true;
  for (axis_rule& rule : span<axis_rule>(misses.source.axes, dimensions)) {
    const std::uint32_t outside = rule.terms.first_term == 0 ? 1 : 0;  // a flow bin is no miss
    rule.terms = {outside, outside, 1, 0};
    rule.how = axis_rule::method::search;
    rule.search = {.edges = nullptr, .window = 1};
  }
  count_column(ctx, samples, misses, span<std::uint64_t>(dropped, 1), {.mode = {accumulate}});
}

}  // namespace detail

void histogram(const context& ctx, const std::vector<dimension>& dimensions, count_span counts,
               const histogram_options& options) {
  using namespace detail;
  const histogram_job job(ctx,
                          {dimensions, nullptr, options.mask, counts.bytes("counts"), counts.size(), options.dropped});
  // The primitive would count masked samples as dropped.
  const count_options counting{options.strategy,
                               options.mask ? nullptr : options.dropped,
                               {options.accumulate, std::max<std::size_t>(job.images, 1)}};
  if (count_plain_column(ctx, job, dimensions.front().axis, counts, counting)) return;
  count_column(ctx, job.samples, job.keys, counts, counting);
  if (options.mask && options.dropped != nullptr) job.count_dropped(ctx, options.dropped, options.accumulate);
}

}  // namespace heddle
