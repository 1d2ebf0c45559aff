#include <chrono>
#include <thread>

#include <heddle/compare.hpp>
#include <heddle/histogram.hpp>

#include "support/backends.hpp"

namespace heddle::test {

TEMPLATE_TEST_CASE("a comparison judges a user's contenders beside the strategies", "[compare]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer keys(ctx, std::vector{0, 2, 2});
  buffer<unsigned> counts(ctx, 3);
  const std::vector<unsigned> right{1, 0, 2};

  auto all = contenders_for<histogram_strategy>([&](auto strategy) { bincount(ctx, keys, counts, {strategy}); });
  all.push_back({"own", [&] { counts.copy_from(right); }});
  all.push_back({"idle", [] {}});
  all.push_back({"wrong", [&] { counts.copy_from(std::vector<unsigned>{1, 1, 1}); }});
  all.push_back(
      {"wrong_later", [&, calls = 0]() mutable { counts.copy_from(calls++ == 0 ? right : std::vector{0U, 0U, 0U}); }});
  all.push_back({"unable", [] { throw unsupported_error("too many bins"); }});
  all.push_back({"slow", [] { FAIL("it was run"); }, [] { return 60.0; }});

  for (const referee& judge : {same_as(ctx, counts, right), same_as_first(ctx, counts)}) {
    const comparison outcome = compare(ctx, all, judge, {.timing = {.runs = 2}});
    std::vector<std::string> disagreeing;
    for (const auto& result : outcome.results) {
      if (!result.agrees) disagreeing.push_back(result.name);
    }
    CHECK(outcome.results.size() == strategies<histogram_strategy>.size() + 4);
    CHECK(disagreeing == std::vector<std::string>{"idle", "wrong", "wrong_later"});
    CHECK_FALSE(outcome.all_agree());
    REQUIRE(outcome.skipped.size() == 2);
    CHECK(outcome.skipped[0].reason == "too many bins");
    CHECK(outcome.skipped[1].reason == "it would take about 60 s");
  }
}

TEST_CASE("timing warms up once and stops when its budget is spent", "[compare]") {
  int calls = 0;
  const auto nap = [&] {
    ++calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  };
  CHECK(median_microseconds(context::cpu(), nap, {.runs = 3, .budget_seconds = 1000}) >= 2000);
  CHECK(calls == 4);
  median_microseconds(context::cpu(), nap, {.runs = 100, .budget_seconds = 0});
  CHECK(calls == 6);
}

TEST_CASE("tables give times, ratios to the best that agrees, and skips", "[compare]") {
  const comparison outcome{{{"sort", 30, true}, {"atomics", 12, true}, {"broken", 1, false}}, {{"big", "no room"}}};
  CHECK(tabulate(outcome) ==
        "strategy  microseconds  ratio to best  agrees\n"
        "sort              30.0           2.50     yes\n"
        "atomics           12.0           1.00     yes\n"
        "broken             1.0              -      NO\n"
        "big is skipped: no room\n");
  CHECK(tabulate({"flat", "skewed"}, {outcome, {{{"big", 5, true}}, {}}}) ==
        "microseconds     flat  skewed\n"
        "sort             30.0       -\n"
        "atomics          12.0       -\n"
        "broken          WRONG       -\n"
        "big           skipped     5.0\n");
}

}  // namespace heddle::test
