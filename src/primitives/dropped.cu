#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/segmented_reduce.hpp>

namespace heddle::detail {
namespace {

/// An item is one count from each quarter of the bins, which keeps enough loads in flight.
template <class Count>
struct sum_of_quarters {
  span<const Count> counts;

  HEDDLE_HOST_DEVICE std::size_t items() const { return ceil_div(counts.size(), 4); }

  HEDDLE_HOST_DEVICE std::uint64_t operator()(std::size_t item) const {
    std::uint64_t sum = 0;
    HEDDLE_UNROLL
    for (int quarter = 0; quarter < 4; ++quarter, item += items()) sum += item < counts.size() ? counts[item] : 0;
    return sum;
  }
};

/// Stores the samples less those counted, modulo 2^64. Where counts accumulate, so does the result.
struct store_dropped {
  std::uint64_t* dropped;
  std::uint64_t samples;
  const std::uint64_t* minus_earlier;

  HEDDLE_HOST_DEVICE void operator()(std::int64_t, std::uint64_t counted) const {
    *dropped = samples - counted + (minus_earlier != nullptr ? *dropped - *minus_earlier : 0);
  }
};

void sum_counts(const context& ctx, count_span counts, const store_dropped& output) {
  with_executor(ctx, [&](const auto& exec) {
    counts.visit([&]<class Count>(Count* bins) {
      const sum_of_quarters<Count> item{{bins, counts.size()}};
      segmented_reduce(exec, equal_segments(1, item.items()), item, sum_of<std::uint64_t>(), output);
    });
  });
}

}  // namespace

dropped_tally::dropped_tally(const context& ctx, count_span counts, const count_options& options)
    : context_(ctx),
      counts_(counts),
      dropped_(options.dropped),
      minus_earlier_(ctx, dropped_ != nullptr && options.mode.accumulate ? 1 : 0) {
  if (minus_earlier_.size() != 0) sum_counts(ctx, counts, {minus_earlier_.data(), 0, nullptr});
}

void dropped_tally::finish(std::size_t samples) {
  if (dropped_ != nullptr) sum_counts(context_, counts_, {dropped_, samples, minus_earlier_.data()});
}

}  // namespace heddle::detail
