#include <heddle/histogram.hpp>
#include <heddle/primitives/count.hpp>

#include "histogram/integer_axis.hpp"

namespace heddle {
namespace {

struct value_as_key {
  std::uint32_t limit;

  template <class T>
  HEDDLE_HOST_DEVICE std::uint32_t operator()(T value) const {
    return value < limit ? static_cast<std::uint32_t>(value) : no_bin;
  }
};

}  // namespace

void bincount(const context& ctx, any_span keys, count_span counts, const histogram_options& options) {
  const value_as_key key{detail::value_limit(keys.type(), counts.size())};
  detail::visit_as_unsigned("keys", keys.type(), [&]<class T>(T) {
    if (options.mask) {
      histogram(ctx, {{keys, axis::integer(counts.size())}}, counts, options);
      return;
    }
    const count_options counting = detail::unmasked(options);
    with_executor(ctx, [&](const auto& exec) { count_keys(exec, samples(keys.as<T>()), key, counts, counting); });
  });
}

}  // namespace heddle
