#include <algorithm>
#include <cmath>
#include <memory>

#include <heddle/compare.hpp>

namespace heddle {
namespace {

template <class T>
referee within_tolerance(const context& ctx, span<T> output, span<const double> expected,
                         span<const double> tolerance) {
  if (expected.size() != output.size() || tolerance.size() != output.size()) {
    throw argument_error("output has ", output.size(), " elements, expected ", expected.size(), " and tolerance ",
                         tolerance.size());
  }
  ctx.require_reachable("output", output.data(), output.size_bytes());
  struct arrays {
    std::vector<double> expected;
    std::vector<double> tolerance;
    std::vector<T> result;
  };
  const auto held = std::make_shared<arrays>(
      arrays{{expected.begin(), expected.end()}, {tolerance.begin(), tolerance.end()}, std::vector<T>(output.size())});
  const auto spoil = [ctx, output] { ctx.fill_bytes(output.data(), 0xff, output.size_bytes()); };  // NaN
  const auto agrees = [ctx, output, held] {
    ctx.copy_bytes(held->result.data(), output.data(), output.size_bytes());
    ctx.synchronize();
    for (std::size_t i = 0; i < output.size(); ++i) {
      const double got = held->result[i];
      const double wanted = held->expected[i];
      if (!(std::abs(got - wanted) <= held->tolerance[i] || got == wanted || (std::isnan(got) && std::isnan(wanted)))) {
        return false;
      }
    }
    return true;
  };
  return {spoil, agrees};
}

}  // namespace

referee close_to(const context& ctx, array_ref<float> output, span<const double> expected,
                 span<const double> tolerance) {
  return within_tolerance(ctx, output, expected, tolerance);
}

referee close_to(const context& ctx, array_ref<double> output, span<const double> expected,
                 span<const double> tolerance) {
  return within_tolerance(ctx, output, expected, tolerance);
}

referee detail::same_bytes(const context& ctx, span<cuda::std::byte> output, span<const cuda::std::byte> expected) {
  ctx.require_reachable("output", output.data(), output.size());
  auto reference = std::make_shared<std::vector<cuda::std::byte>>(expected.begin(), expected.end());
  const auto spoil = [ctx, output] { ctx.fill_bytes(output.data(), 0xa5, output.size()); };
  const auto agrees = [ctx, output, reference] {
    std::vector<cuda::std::byte> result(output.size());
    ctx.copy_bytes(result.data(), output.data(), output.size());
    ctx.synchronize();
    if (reference->empty()) *reference = result;
    return result == *reference;
  };
  return {spoil, agrees};
}

bool comparison::all_agree() const {
  return std::ranges::all_of(results, &result::agrees);
}

comparison compare(const context& ctx, const std::vector<contender>& contenders, const referee& judge,
                   const compare_options& options) {
  comparison outcome;
  for (const contender& entry : contenders) {
    try {
      const double seconds = entry.estimate_seconds ? entry.estimate_seconds() : 0;
      if (seconds > options.max_seconds) throw unsupported_error("it would take about ", std::llround(seconds), " s");
      judge.spoil();
      entry.run();
      const bool first_run_agrees = judge.agrees();
      const double microseconds = median_microseconds(ctx, entry.run, options.timing);
      outcome.results.push_back({entry.name, microseconds, first_run_agrees && judge.agrees()});
    } catch (const unsupported_error& refusal) {
      outcome.skipped.push_back({entry.name, refusal.what()});
    } catch (const out_of_memory& refusal) {
      outcome.skipped.push_back({entry.name, refusal.what()});
    }
  }
  return outcome;
}

}  // namespace heddle
