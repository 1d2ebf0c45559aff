#include <heddle/primitives/cuda/count_multi_pass.cuh>

#include "histogram/plain_column.hpp"

namespace heddle::detail {
namespace {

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

void count_bytes(const cuda_executor& exec, const axis_rule& rule, std::size_t size, count_span counts,
                 count_mode mode) {
  using bytes = sample_columns<const std::uint8_t*>;
  const bytes all = samples(size, static_cast<const std::uint8_t*>(rule.samples.data));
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

}  // namespace

bool count_plain_column(const context& ctx, const histogram_job& job, count_span counts, const count_options& options) {
  const axis_rule& rule = job.keys.source.axes[0];
  const element_type type = rule.samples.type;
  const bool is_plain = job.keys.source.rank == 1 && job.images == 1 && job.keys.shape.rows.size() == 1 &&
                        rule.samples.column_stride == 1;
  // Integers of 16 and 32 bits gain too little to repay their kernels.
  const bool has_kernel = type.bytes == 1 ? rule.how == axis_rule::method::linear
                                          : rule.how == axis_rule::method::regular &&
                                                (!type.is_integer() || type == element_type_of<std::int64_t>);
  if (ctx.backend() != backend::cuda || !is_plain || !has_kernel ||
      strategy_for(ctx.hardware(), job.samples, counts, options) != count_strategy::multi_pass) {
    return false;
  }

  const cuda_executor exec(ctx);
  dropped_tally dropped(ctx, counts, options);
  if (type.bytes == 1) {
    count_bytes(exec, rule, job.samples, counts, options.mode);
  } else {
    visit_among<float, double, std::int64_t>(type, [&]<class T>(T) {
      count_multi_pass(exec, samples(job.samples, static_cast<const T*>(rule.samples.data)), regular_key{rule}, counts,
                       options.mode);
    });
  }
  dropped.finish(job.samples);
  return true;
}

}  // namespace heddle::detail
