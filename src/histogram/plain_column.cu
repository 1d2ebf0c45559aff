#include <algorithm>

#include <heddle/primitives/cpu/count_privatized.hpp>
#include <heddle/primitives/executor.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/count_multi_pass.cuh>
#endif

#include "histogram/plain_column.hpp"

namespace heddle::detail {
namespace {

struct column_job {
  const heddle::axis& axis;
  axis_rule rule;
  std::size_t size;
  count_span counts;
  count_options options;

  /// Calls `count(samples)`, and tallies those that it drops.
  template <class T, class Count>
  void run(const context& ctx, Count count) const {
    dropped_tally dropped(ctx, counts, options);
    count(samples(size, static_cast<const T*>(rule.samples.data)));
    dropped.finish(size);
  }
};

/// A wide integer first stops at the ends of int32, which are outside the axis.
struct linear_key {
  axis_rule rule;

  template <class T>
  std::uint32_t operator()(T value) const {
    if constexpr (sizeof(T) > sizeof(std::int32_t)) value = std::clamp<T>(value, INT32_MIN, INT32_MAX);
    return rule.linear_slot<true>(static_cast<std::uint32_t>(value)) + rule.terms.first_term;
  }
};

/// Reals gain little here, as finding their bins takes longer than reading them.
bool count_on(const cpu_executor& exec, column_job job, count_strategy strategy) {
  using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t;
  axis_rule& rule = job.rule;
  if (rule.samples.type == element_type_of<int64_t> && rule.low > INT32_MIN && rule.high < INT32_MAX) {
    if (const auto linear = linear_bins::fit(job.axis, element_type_of<int32_t>)) {
      rule.how = axis_rule::method::linear;
      rule.linear = *linear;
    }
  }
  if (strategy != count_strategy::privatized || rule.how != axis_rule::method::linear) return false;
  visit_among<uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, int64_t>(rule.samples.type, [&]<class T>(T) {
    job.run<T>(exec.context(),
               [&](const auto& all) { count_privatized(exec, all, linear_key{rule}, job.counts, job.options.mode); });
  });
  return true;
}

#ifdef __CUDACC__
struct regular_key {
  axis_rule rule;

  template <class T>
  __device__ std::uint32_t operator()(T value) const {
    return static_cast<std::uint32_t>(rule.regular_slot(static_cast<double>(value))) + rule.terms.first_term;
  }
};

/// Counts each value of a byte, and asks for its bin only once, to merge.
class byte_counters : public wide_counters {
 public:
  struct plan {
    axis_rule rule;

    __device__ index_range share_of(std::size_t samples) const { return {0, samples}; }
  };

  __device__ byte_counters(std::uint32_t* shared, const plan& launch)
      : wide_counters(shared, {0, values}), rule_(launch.rule) {}

  __device__ void merge_into(count_span counts) const {
    for_each_count([&](std::uint32_t byte, std::uint32_t count) {
      const bool is_signed = rule_.samples.type.kind == number_kind::signed_integer;
      const std::uint32_t bits = is_signed ? static_cast<std::int8_t>(byte) : byte;
      const std::uint32_t bin = rule_.linear_slot<true>(bits) + rule_.terms.first_term;
      if (count != 0 && bin < counts.size()) atomic_add(counts, bin, count);
    });
  }

  static constexpr std::uint32_t values = 256;

 private:
  const axis_rule& rule_;
};

using bytes = sample_columns<const std::uint8_t*>;

void count_bytes(const cuda_executor& exec, const bytes& all, const axis_rule& rule, count_span counts,
                 count_mode mode) {
  check_count(exec.context(), all, counts, mode);
  constexpr unsigned threads = count_tuning::block_threads;
  const auto blocks = static_cast<unsigned>(std::clamp<std::size_t>(tiles_of(all, threads), 1, exec.multiprocessors()));
  const std::size_t shared_bytes = wide_layout::words({0, byte_counters::values}) * sizeof(std::uint32_t);
  index_range to_clear{0, mode.accumulate ? 0 : counts.size()};
  for_each_chunk(all, count_tuning::chunk, [&](const bytes& chunk) {
    exec.launch(count_in_shared_memory<byte_counters, bytes, first_column>, {blocks, threads, shared_bytes, true},
                chunk, first_column(), byte_counters::plan{rule}, counts, std::exchange(to_clear, {}));
  });
}

/// Integers of 16 and 32 bits gain too little to repay their kernels.
bool count_on(const cuda_executor& exec, const column_job& job, count_strategy strategy) {
  const axis_rule& rule = job.rule;
  const element_type type = rule.samples.type;
  if (strategy != count_strategy::multi_pass) return false;
  if (type.bytes == 1 && rule.how == axis_rule::method::linear) {
    job.run<std::uint8_t>(exec.context(),
                          [&](const bytes& all) { count_bytes(exec, all, rule, job.counts, job.options.mode); });
    return true;
  }
  if (rule.how != axis_rule::method::regular || (type.is_integer() && type != element_type_of<std::int64_t>))
    return false;
  visit_among<float, double, std::int64_t>(type, [&]<class T>(T) {
    job.run<T>(exec.context(),
               [&](const auto& all) { count_multi_pass(exec, all, regular_key{rule}, job.counts, job.options.mode); });
  });
  return true;
}
#endif

}  // namespace

bool count_plain_column(const context& ctx, const histogram_job& job, const axis& first_axis, count_span counts,
                        const count_options& options) {
  const axis_rule& rule = job.keys.source.axes[0];
  if (job.keys.source.rank != 1 || job.images != 1 || job.keys.shape.rows.size() != 1 ||
      rule.samples.column_stride != 1)
    return false;
  const count_strategy strategy = strategy_for(ctx.hardware(), job.samples, counts, options);
  return with_executor(ctx, [&](const auto& exec) {
    return count_on(exec, {first_axis, rule, job.samples, counts, options}, strategy);
  });
}

}  // namespace heddle::detail
