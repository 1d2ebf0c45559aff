#include <sstream>

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <nlohmann/json.hpp>

#include <heddle/tsp.hpp>

#include "cli/progress_bar.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

nlohmann::json tsp(const context& ctx, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"tsp", "--json", "--backend", std::string(name(ctx.backend()))});
  const command_result result = run_command(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  return nlohmann::json::parse(result.out);
}

constexpr const char* line_of_towns = "x,y\n0,0\n9,0\n2,0\n5,0\n";

}  // namespace

TEMPLATE_TEST_CASE("the command finds the published optima", "[cli][data][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto folder = test_data("tsplib");
  for (const auto& row : read_table(folder / "expected.tsv")) {
    CAPTURE(row.at("file"));
    const std::size_t cities = std::stoul(row.at("n"));
    if (cities <= (ctx.backend() == backend::cuda ? 29 : 24)) {
      CHECK(tsp(ctx, {folder / row.at("file")}).at("length").dump() == row.at("optimum"));
    } else if (cities > 33) {
      CHECK_THAT(run_command({"tsp", folder / row.at("file")}).err, ContainsSubstring("the most that fit is"));
    }
  }
}

TEMPLATE_TEST_CASE("the command finds the classic 11, 12 and 13 cities' lengths", "[cli][data]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const scratch_folder folder;
  std::string table = contents_of(test_data("tsplib") / "cudafy11.csv");
  for (const auto& [added, open, closed] : {std::tuple("", 110.73684934026143, 178.5165228136269),
                                            std::tuple("43.6,116.22\n", 111.3318474660154, 178.52430265129138),
                                            std::tuple("42.35,71.08\n", 111.97418773944666, 179.06586489221814)}) {
    const std::string file = folder.write("cities.csv", table += added);
    for (const auto& strategy : strategies<tsp_strategy>) {
      if (ctx.backend() == backend::cpu && strategy.id != tsp_strategy::automatic) continue;
      CAPTURE(added, strategy.name);
      CHECK_THAT(tsp(ctx, {file, "--open", "--strategy", std::string(strategy.name)}).at("length"),
                 WithinAbs(open, 1e-11));
      CHECK_THAT(tsp(ctx, {file, "--strategy", std::string(strategy.name)}).at("length"), WithinAbs(closed, 1e-11));
    }
  }
}

TEMPLATE_TEST_CASE("the command fixes ends, saves the order and compares strategies", "[cli]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const scratch_folder folder;
  const std::string towns = folder.write("towns.csv", line_of_towns);
  CHECK(tsp(ctx, {towns}).at("length") == 18);
  CHECK(tsp(ctx, {towns, "--open", "--start", "2", "-o", folder / "order.csv"}).at("length") == 11);
  CHECK(contents_of(folder / "order.csv") == "2\n0\n3\n1\n");

  const auto report = tsp(ctx, {towns, "--open", "--start", "1", "--end", "3", "--compare"});
  CHECK(report.at("length") == 14);
  CHECK(report.at("strategies").size() == strategies<tsp_strategy>.size());
}

TEST_CASE("a comparison skips the searches that would take hours", "[cli][heavy]") {
  const scratch_folder folder;
  std::string towns;
  for (int town = 0; town < 18; ++town) towns += std::to_string(town * 7 % 18) + ",0\n";
  const auto report = tsp(context::cpu(), {folder.write("towns.csv", towns), "--compare"});
  CHECK(report.at("length") == 34);
  CHECK(report.at("skipped") == nlohmann::json{"transform_reduce", "exhaustive", "exhaustive_atomic"});
}

TEST_CASE("a drawing has the tour, and its name stays text", "[cli]") {
  const scratch_folder folder;
  const std::string instance = folder.write(
      "a.tsp",
      "NAME: <script>&\x01\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 8\n3 4 8\n");
  tsp(context::cpu(), {instance, "--open", "--start", "0", "-o", folder / "tour.svg"});
  CHECK_THAT(contents_of(folder / "tour.svg"), ContainsSubstring("&lt;script&gt;&amp;?: length 12") &&
                                                   ContainsSubstring("<polyline") &&
                                                   ContainsSubstring("\"40.0,680.0 40.0,40.0 360.0,40.0 \""));
}

TEST_CASE("a bad instance gets one line with its cause", "[cli]") {
  const scratch_folder folder;
  const std::string towns = folder.write("towns.csv", line_of_towns);
  const refusal_check refuses{"tsp"};
  refuses({towns, "--end", "1"}, 2, "--end needs --open");
  refuses({towns, "--start", "-1"}, 2, "--start");
  refuses({towns, "--start", "4"}, 1, "towns.csv: start is 4");
  refuses({folder.write("none.csv", "x,y\n")}, 1, "it lists no cities");
  refuses({folder.write("lie.tsp", "DIMENSION: 1000000000\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n")}, 1,
          "lie.tsp: line 1: DIMENSION is 1000000000, but NODE_COORD_SECTION lists 1");
  refuses({towns, "-o", towns}, 1, "would overwrite");
  refuses({towns, "-o", folder / "tour.png"}, 1, ".svg");
  refuses({folder.write("cut.atsp",
                        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: "
                        "FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1\ninf 0")},
          1, "no tour exists");
}

TEST_CASE("a progress bar shows only on slow work, and wipes itself", "[cli]") {
  std::ostringstream terminal;
  cli::progress_bar(terminal, std::chrono::hours(1)).show(0.5);
  CHECK(terminal.str().empty());
  cli::progress_bar(terminal, {}).show(0.5);
  CHECK_THAT(terminal.str(),
             ContainsSubstring("[###############               ]  50%") && Catch::Matchers::EndsWith("\r\033[K"));
}

}  // namespace heddle::test
