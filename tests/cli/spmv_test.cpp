#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <nlohmann/json.hpp>

#include <heddle/spmv.hpp>

#include "spmv/reference.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

std::string product(std::vector<std::string> arguments) {
  const scratch_folder folder;
  arguments.insert(arguments.begin(), {"spmv", "-o", folder / "y.csv"});
  const command_result result = run_command(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  return contents_of(folder / "y.csv");
}

}  // namespace

TEMPLATE_TEST_CASE("the command gives SciPy's products on real matrices", "[cli][data][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto data = test_data("matrices");
  const scratch_folder folder;
  for (const auto& row : read_table(data / "expected.tsv")) {
    const auto expected = [&](const char* column) { return std::stod(row.at(column)); };
    std::vector<double> x(std::stoul(row.at("cols")));
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = 1 + static_cast<double>(j % 7) / 8;

    const auto check = [&](const command_result& result) {
      REQUIRE(result.status == 0);
      const auto report = nlohmann::json::parse(result.out);
      CHECK(report.at("rows") == expected("rows"));
      CHECK(report.at("nonzeros") == expected("nnz"));
      CHECK_THAT(report.at("sum"), WithinAbs(expected("sum_y"), 1e-13 * expected("sum_abs")));
      CHECK_THAT(report.value("sum_imaginary", 0.0), WithinAbs(expected("sum_y_imag"), 1e-13 * expected("sum_abs")));
      CHECK_THAT(report.at("norm"), WithinRel(expected("norm2_y"), 1e-13));
    };
    CAPTURE(row.at("file"));
    const std::vector<std::string> plain{"spmv",   data / row.at("file"), folder.save("x.npy", x),
                                         "--json", "--backend",           std::string(name(ctx.backend()))};
    check(run_command(plain));

    for (const auto& strategy : strategies<spmv_strategy>) {
      CAPTURE(strategy.name);
      std::vector<std::string> arguments = plain;
      arguments.insert(arguments.end(), {"--strategy", std::string(strategy.name)});
      // The comparison takes in the plan.
      if (strategy.id == spmv_strategy::automatic) arguments.emplace_back("--compare");
      const command_result result = run_command(arguments);
      const bool is_complex = expected("sum_y_imag") != 0;
      if (!serves(ctx, strategy.id, entry_order::by_row) ||
          (is_complex && strategy.id != spmv_strategy::segmented && strategy.id != spmv_strategy::automatic)) {
        CHECK(result.status == 1);
      } else {
        check(result);
      }
    }
  }
}

TEST_CASE("the command takes x from any format, or uses ones", "[cli]") {
  const scratch_folder folder;
  const std::string real = folder.write("a.mtx", "%%MatrixMarket matrix array real general\n2 3\n1\n4\n2\n5\n3\n6\n");
  const std::string complex =
      folder.write("z.mtx", "%%MatrixMarket matrix coordinate complex general\n2 1 1\n2 1 1 2\n");
  CHECK(product({real}) == "6\n15\n");
  CHECK(product({real, "--transpose", "--compare"}) == "5\n7\n9\n");
  CHECK(product({real, folder.write("row.csv", "1,0,-1\n")}) == "-2\n-2\n");
  CHECK(product({real, folder.save("x.npy", std::vector<std::int8_t>{1, 0, -1})}) == "-2\n-2\n");
  CHECK(product({complex}) == "0,0\n1,2\n");
  CHECK(product({complex, folder.write("pairs.csv", "9,9\n0,1\n"), "--transpose", "--compare"}) == "-2,1\n");
  CHECK(product({real, complex, "--transpose"}) == "4,8\n5,10\n6,12\n");

  const refusal_check refuses{"spmv"};
  refuses({real, folder / "pairs.csv"}, 1, "pairs.csv: its shape is 2 x 2, but the product needs a vector of 3");
  refuses({real, "--transpose", "--strategy", "segmented"}, 1, "not transposed");
}

TEST_CASE("a size line is believed only as far as the file bears it out", "[cli]") {
  const scratch_folder folder;
  const auto sized = [&](const std::string& size_line) {
    return folder.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n" + size_line + "\n1 1 2\n");
  };
  CHECK(product({sized("1 100000 1")}) == "2\n");
  const refusal_check refuses{"spmv"};
  refuses({sized("2 2 9000000000")}, 1, "a.mtx: line 2: it promises 9000000000 entries");
  refuses({sized("2000000000 2000000000 1")}, 1, "with 1 entries the limit on each side is 16777216");
}

}  // namespace heddle::test
