#include "cli/histogram.hpp"

#include <cmath>
#include <limits>

#include <heddle/histogram.hpp>
#include <heddle/information.hpp>

#include "cli/histogram_input.hpp"
#include "io/output.hpp"

namespace heddle::cli {
namespace {

/// The input, where a context can reach it.
class staged_samples {
 public:
  staged_samples(const context& ctx, const histogram_input& input) : axes_(input.axes) {
    columns_.reserve(axes_.size());
    for (const io::array& column : input.samples) columns_.emplace_back(ctx, column.elements());
  }

  std::size_t size() const { return columns_.front().view().size(); }

  std::vector<dimension> first(std::size_t count) const {
    std::vector<dimension> dimensions;
    dimensions.reserve(axes_.size());
    for (std::size_t i = 0; i < axes_.size(); ++i) dimensions.push_back({columns_[i].view().first(count), axes_[i]});
    return dimensions;
  }

 private:
  std::vector<axis> axes_;
  std::vector<staged_array> columns_;
};

struct counting {
  using bin = std::uint64_t;
  using strategy = histogram_strategy;

  const context& ctx;
  const staged_samples& samples;

  void fill(std::size_t count, buffer<bin>& bins, const histogram_options& options) const {
    histogram(ctx, samples.first(count), bins, options);
  }

  referee judge(buffer<bin>& bins, span<const bin> result) const { return same_as(ctx, bins, result); }
  strategy automatic(std::size_t bins) const { return choose_count_strategy(ctx.hardware(), samples.size(), bins); }
};

struct weighting {
  using bin = double;
  using strategy = weighted_strategy;

  const context& ctx;
  const staged_samples& samples;
  any_span host_weights;
  staged_array weights{ctx, host_weights};

  void fill(std::size_t count, buffer<bin>& bins, const weighted_options& options) const {
    weighted_histogram(ctx, samples.first(count), weights.view().first(count), bins, options);
  }

  /// Two orders of summation differ by at most a rounding for each term, of the sum of the terms' magnitudes.
  referee judge(buffer<bin>& bins, span<const bin> result) const {
    std::vector<double> magnitudes = io::to_doubles(host_weights);
    for (double& weight : magnitudes) weight = std::abs(weight);
    buffer<std::uint64_t> counts(ctx, bins.size());
    histogram(ctx, samples.first(samples.size()), counts);
    weighted_histogram(ctx, samples.first(samples.size()), staged_array(ctx, magnitudes).view(), bins);

    const std::vector<std::uint64_t> terms = counts.to_vector();
    std::vector<double> tolerances = bins.to_vector();
    for (std::size_t i = 0; i < terms.size(); ++i) {
      tolerances[i] *= static_cast<double>(terms[i]) * std::numeric_limits<double>::epsilon();
    }
    return close_to(ctx, as_span(bins), result, tolerances);
  }

  strategy automatic(std::size_t bins) const {
    return choose_scatter_strategy(ctx.hardware(), samples.size(), bins, sizeof(bin));
  }
};

template <class Job>
void run_job(const Job& job, typename Job::strategy chosen, const histogram_input& input, const common_options& common,
             const console& streams) {
  const context& ctx = job.ctx;
  const std::size_t samples = job.samples.size();
  require_room(ctx, static_cast<double>(input.total_bins * sizeof(typename Job::bin)),
               "a histogram of " + io::to_string(input.bins) + " bins");
  buffer<typename Job::bin> bins(ctx, input.total_bins);
  buffer<std::uint64_t> dropped_counter(ctx, 1);
  job.fill(samples, bins, {.strategy = chosen, .dropped = dropped_counter.data()});
  const fetched_array result(common, ctx, bins);
  const std::uint64_t dropped = dropped_counter.read(0);

  report summary(common, ctx);
  summary.add("samples", samples);
  summary.add("dropped", dropped);
  summary.add("bins", input.bins);
  summary.add("range", input.ranges);
  if (input.bins.size() == 2) {
    buffer<joint_information> information(ctx, 1);
    mutual_information(ctx, bins, input.bins[0], input.bins[1], information);
    summary.add("mutual_information", information.read(0).mutual_information);
  }
  if (common.compare) {
    const auto all = piloted_contenders<typename Job::strategy>(
        ctx, samples, std::max<std::size_t>(bins.size(), 1 << 22),
        [&](auto strategy, std::size_t count) { job.fill(count, bins, {.strategy = strategy}); });
    summary.add_comparison(compare(ctx, all, job.judge(bins, result.view())), name(job.automatic(bins.size())));
  }
  if (!common.output.empty() && summary.is_sound()) io::write_array(common.output, {result.view(), input.bins});
  summary.print(streams.out);
  if (dropped != 0) {
    streams.err << "heddle: dropped " << dropped << " of " << samples << " samples, which are NaN or out of range\n";
  }
}

}  // namespace

void run_histogram(const histogram_arguments& arguments, const console& streams) {
  const common_options& common = arguments.common;
  const std::size_t rank = check_usage(arguments);
  const bool is_weighted = !arguments.weights.empty();
  const auto counted_by = is_weighted ? histogram_strategy{} : common.strategy_as<histogram_strategy>("plain counts");
  const auto summed_by = is_weighted ? common.strategy_as<weighted_strategy>("weights") : weighted_strategy{};
  if (!common.output.empty()) io::require_writable(common.output, rank);
  common.protect(arguments.files);
  common.protect({arguments.weights});

  const histogram_input input = read_input(arguments);
  const context ctx = common.make_context(false);
  const staged_samples samples(ctx, input);
  if (input.weights) {
    run_job(weighting{ctx, samples, input.weights->elements()}, summed_by, input, common, streams);
  } else {
    run_job(counting{ctx, samples}, counted_by, input, common, streams);
  }
}

}  // namespace heddle::cli
