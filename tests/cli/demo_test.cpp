#include <nlohmann/json.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {

TEMPLATE_TEST_CASE("the demo runs every table and all agree", "[cli][heavy]", on_cpu, on_cuda) {
  const std::string backend_name(name(TestType::make().backend()));
  const command_result result = run_command({"demo", "--small", "--json", "--backend", backend_name});
  REQUIRE(result.status == 0);
  const auto tables = nlohmann::json::parse(result.out).at("tables");
  CHECK(tables.size() >= 2);
  for (const auto& table : tables) {
    for (const auto& input : table.at("inputs")) {
      CHECK(input.at("strategies").size() >= 2);
      for (const auto& strategy : input.at("strategies")) CHECK(strategy.at("agrees") == true);
    }
  }
}

TEST_CASE("usage errors exit with 2, and help with 0", "[cli]") {
  using arguments = std::vector<std::string>;
  for (const arguments& bad : {arguments{}, {"weave"}, {"histogram"}, {"demo", "--backend", "tpu"}}) {
    const command_result result = run_command(bad);
    CHECK(result.status == 2);
    CHECK(std::ranges::count(result.err, '\n') == 1);
  }
  const command_result help = run_command({"histogram", "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, Catch::Matchers::ContainsSubstring("--compare"));
}

}  // namespace heddle::test
