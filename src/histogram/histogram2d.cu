#include <heddle/histogram.hpp>
#include <heddle/primitives/count.hpp>

#include "histogram/integer_axis.hpp"

namespace heddle {
namespace {

/// The lexicographic rank of a pair that is known to have a bin.
struct pair_rank {
  std::uint32_t columns;

  HEDDLE_HOST_DEVICE std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const { return a * columns + b; }
};

struct checked_pair_rank {
  std::uint32_t a_limit;
  std::uint32_t b_limit;
  pair_rank rank;

  template <class T>
  HEDDLE_HOST_DEVICE std::uint32_t operator()(T a, T b) const {
    // No short circuit, so that the CPU's loop over a batch has no branch and vectorises.
    const std::uint32_t outside = (a >= a_limit ? no_bin : 0) | (b >= b_limit ? no_bin : 0);
    return rank(static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b)) | outside;
  }
};

}  // namespace

void histogram2d(const context& ctx, any_span a, any_span b, count_matrix counts, const histogram_options& options) {
  if (a.size() != b.size()) throw argument_error("a has ", a.size(), " samples but b has ", b.size());
  if (a.type() != b.type()) throw argument_error("a holds ", name(a.type()), " but b holds ", name(b.type()));
  const checked_pair_rank key{detail::value_limit(a.type(), counts.rows),
                              detail::value_limit(b.type(), counts.columns),
                              {static_cast<std::uint32_t>(counts.columns)}};

  detail::visit_as_unsigned("a", a.type(), [&]<class T>(T) {
    if (options.mask) {
      histogram(ctx, {{a, axis::integer(counts.rows)}, {b, axis::integer(counts.columns)}}, counts.bins, options);
      return;
    }
    const auto count_by = [&](auto pair_key) {
      const auto pairs = samples(a.as<T>(), b.as<T>());
      with_executor(
          ctx, [&](const auto& exec) { count_keys(exec, pairs, pair_key, counts.bins, detail::unmasked(options)); });
    };
    // Bytes are bound by instructions, not memory, so it pays to skip a check that no value can fail.
    if constexpr (sizeof(T) == 1) {
      if (key.a_limit > UINT8_MAX && key.b_limit > UINT8_MAX) {
        count_by(key.rank);
        return;
      }
    }
    count_by(key);
  });
}

}  // namespace heddle
