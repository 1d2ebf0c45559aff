#include <heddle/histogram.hpp>
#include <heddle/primitives/scatter_reduce.hpp>

#include "histogram/job.hpp"

namespace heddle {
namespace {

struct second_column {
  HEDDLE_HOST_DEVICE double operator()(std::uint32_t, double weight) const { return weight; }
};

template <class Sum>
struct zero_unless_kept {
  const Sum* kept;

  HEDDLE_HOST_DEVICE Sum operator()(std::size_t bin) const { return kept != nullptr ? kept[bin] : Sum{}; }
};

template <class Sum>
void sum_weights(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                 span<Sum> sums, const weighted_options& options) {
  using namespace detail;
  const histogram_job job(ctx,
                          {dimensions, &weights, options.mask, bytes_of("sums", sums), sums.size(), options.dropped});
  const zero_unless_kept<Sum> start{options.accumulate ? sums.data() : nullptr};
  with_executor(ctx, [&](const auto& exec) {
    scatter_reduce(exec, samples(job.samples, job.keys, job.weights), first_column(), second_column(), sum_of<Sum>(),
                   sums, start, options.strategy);
  });
  if (options.dropped != nullptr) job.count_dropped(ctx, options.dropped, options.accumulate);
}

}  // namespace

void weighted_histogram(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                        array_ref<double> sums, const weighted_options& options) {
  sum_weights<double>(ctx, dimensions, weights, sums, options);
}

void weighted_histogram(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                        array_ref<weighted_sum> sums, const weighted_options& options) {
  sum_weights<weighted_sum>(ctx, dimensions, weights, sums, options);
}

}  // namespace heddle
