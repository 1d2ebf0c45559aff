#include <cmath>
#include <numbers>

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <nlohmann/json.hpp>

#include <heddle/histogram.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using counts_type = std::vector<std::uint64_t>;

struct histogram_run {
  nlohmann::json report;
  io::shape shape;
  counts_type counts;
  std::vector<double> sums;
};

histogram_run histogram(std::vector<std::string> arguments) {
  const scratch_folder folder;
  arguments.insert(arguments.begin(), {"histogram", "--json", "-o", folder / "counts.npy"});
  const command_result result = run_command(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  const io::array counts = io::read_array(folder / "counts.npy");
  const auto report = nlohmann::json::parse(result.out);
  CHECK(result.err.starts_with("heddle: dropped") == (report.at("dropped") != 0));
  if (std::ranges::count(arguments, "--weights") != 0) return {report, counts.shape, {}, values_of<double>(counts)};
  return {report, counts.shape, values_of<std::uint64_t>(counts), {}};
}

}  // namespace

TEMPLATE_TEST_CASE("the command gives NumPy's counts on real images", "[cli][data]", on_cpu, on_cuda) {
  const std::string backend_name(name(TestType::make().backend()));
  const auto folder = test_data("images");
  for (const auto& row : read_table(folder / "expected.tsv")) {
    for (const auto& strategy : strategies<histogram_strategy>) {
      CAPTURE(row.at("file_a"), strategy.name);
      const auto [report, shape, counts, sums] =
          histogram({folder / row.at("file_a"), folder / row.at("file_b"), "--backend", backend_name, "--strategy",
                     std::string(strategy.name)});
      const auto fullest = std::ranges::max_element(counts);
      CHECK(shape == io::shape{256, 256});
      CHECK(65'536 - std::ranges::count(counts, 0) == std::stol(row.at("nonempty_bins")));
      CHECK(*fullest == std::stoul(row.at("max_count")));
      CHECK(fullest - counts.begin() == std::stol(row.at("max_a")) * 256 + std::stol(row.at("max_b")));
      CHECK(report.at("samples") == 512 * 512);
      CHECK(report.at("dropped") == 0);
      CHECK_THAT(report.at("mutual_information"), WithinAbs(std::stod(row.at("mutual_information_nats")), 1e-12));
    }
  }
}

TEST_CASE("the default range follows the type and the data", "[cli]") {
  const scratch_folder folder;
  CHECK(histogram({folder.save("a.npy", std::vector<std::int64_t>{3, 1, 3})}).counts == counts_type{0, 1, 0, 2});
  CHECK(histogram({folder.save("a.npy", std::vector{-2, 1, -2})}).counts == counts_type{2, 0, 0, 1});
  CHECK(histogram({folder.save("a.npy", std::vector{0, 0})}).counts == counts_type{2});
  CHECK(histogram({folder.save("a.npy", std::vector<int>{})}).counts == counts_type{0});
  CHECK(histogram({folder.save("a.npy", std::vector<std::uint8_t>{3})}).shape == io::shape{256});
  CHECK(histogram({folder.save("a.npy", std::vector<std::int8_t>{-128})}).counts.front() == 1);
}

TEST_CASE("a bin count divides the range, and its top is in the last bin", "[cli]") {
  const scratch_folder folder;
  const std::string bytes = folder.save("bytes.npy", std::vector<std::uint8_t>{0, 63, 64, 255});
  const std::string ints = folder.save("ints.npy", std::vector{0, 4, 5, 10});
  CHECK(histogram({"--bins", "4", bytes}).counts == counts_type{2, 1, 0, 1});
  CHECK(histogram({folder.save("zeros.npy", std::vector{0, 0}), "--bins", "3"}).counts == counts_type{0, 2, 0});
  CHECK(histogram({bytes, ints, "--bins", "110"}).shape == io::shape{110, 110});

  const histogram_run joint = histogram({bytes, ints, "--bins", "4,2"});
  CHECK(joint.counts == counts_type{2, 0, 0, 1, 0, 0, 0, 1});
  CHECK_THAT(joint.report.at("mutual_information"), WithinAbs(std::numbers::ln2, 1e-15));
}

TEST_CASE("floats get the range of their finite values, and what falls outside is reported", "[cli]") {
  const scratch_folder folder;
  const std::string x = folder.save("x.npy", std::vector<float>{-1, 0.25, 1, NAN, INFINITY});
  const histogram_run whole = histogram({x});
  CHECK(whole.counts == counts_type{1, 0, 0, 0, 0, 0, 1, 0, 0, 1});
  CHECK(whole.report.at("dropped") == 2);
  CHECK(histogram({x, "--range", "-.5:1", "--bins", "3"}).counts == counts_type{0, 1, 1});
  CHECK(histogram({x, x, x, "--range", "-1:0,-1:1,-2:0", "--bins", "1,2,2"}).counts == counts_type{0, 1, 0, 0});
  CHECK(histogram({folder.save("n.npy", std::vector{1, 3, 4}), "--range", "2:4"}).counts == counts_type{0, 1, 1});
}

TEMPLATE_TEST_CASE("a table gives its columns as axes and weights", "[cli]", on_cpu, on_cuda) {
  const std::string backend_name(name(TestType::make().backend()));
  const scratch_folder folder;
  const std::string table = folder.write("hits.csv", "name,Layer,pt,w\na,0,0.5,0.25\nb,1,1.5,2\nc,1,2,-0.5\nd,1,7,9\n");
  const auto run = [&](std::vector<std::string> more) {
    more.insert(more.end(),
                {table, "--columns", "layer,pt", "--bins", "2", "--range", "0:1,0:2", "--backend", backend_name});
    return histogram(more);
  };
  CHECK(run({}).counts == counts_type{1, 0, 0, 2});
  CHECK(run({"--weights", folder.write("w.csv", "1\n2\n4\n8\n")}).sums == std::vector<double>{1, 0, 0, 6});
  const histogram_run weighted = run({"--weights", "w", "--compare", "--strategy", "atomic"});
  CHECK(weighted.sums == std::vector<double>{0.25, 0, 0, 1.5});
  CHECK(weighted.report.at("dropped") == 1);
  CHECK(weighted.report.at("strategies").size() == strategies<weighted_strategy>.size());
}

TEST_CASE("samples pair up by their place, whatever order each file has", "[cli]") {
  const scratch_folder folder;
  const std::string by_row = folder.save("rows.npy", std::vector<std::uint8_t>{1, 2, 3, 1, 1, 1}, {2, 3});
  const std::string by_column = folder.write("columns.npy", npy(npy_header("'|u1'", "(2, 3)", "True"), "\1\1\2\1\3\1"));
  for (const std::string& other : {by_row, by_column}) {
    CHECK(histogram({by_column, other, "--range", "1:3"}).counts == counts_type{4, 0, 0, 0, 1, 0, 0, 0, 1});
    CHECK(histogram({by_column, "--weights", other, "--range", "1:3"}).sums == std::vector<double>{4, 2, 3});
    CHECK(histogram({other, "--columns", "3", "--range", "1:3"}).counts == counts_type{1, 0, 1});
  }
}

TEMPLATE_TEST_CASE("a comparison lists every strategy", "[cli]", on_cpu, on_cuda) {
  const std::string backend_name(name(TestType::make().backend()));
  const scratch_folder folder;
  const std::string keys = folder.save("keys.npy", std::vector{5, 1, 5, 70'000});
  const auto report = histogram({keys, "--compare", "--backend", backend_name, "--strategy", "Multi-Pass"}).report;
  CHECK(report.at("strategies").size() == strategies<histogram_strategy>.size());
  CHECK(report.at("skipped").empty());
  for (const auto& strategy : report.at("strategies")) {
    CHECK(strategy.at("agrees") == true);
    CHECK(strategy.at("microseconds") > 0);
  }
  CHECK_THAT(run_command({"histogram", keys, "--compare"}).out,
             ContainsSubstring("ratio to best") && ContainsSubstring("automatic picks"));
}

TEST_CASE("bad input gets one line with its cause, and nothing is overwritten", "[cli]") {
  const scratch_folder folder;
  const std::string wide = folder.save("wide.npy", std::vector{1, 2, 3, 4, 5, 60'000}, {2, 3});
  const std::string tall = folder.save("tall.npy", std::vector{1, 2, 3, 4, 5, 6}, {3, 2});
  const std::string before = contents_of(wide);
  const refusal_check refuses{"histogram"};
  refuses({wide, tall}, 1, "tall.npy: its shape is 3 x 2");
  refuses({wide, wide}, 1, "60001 x 60001 bins");
  refuses({folder.save("far.npy", std::vector{1LL << 40})}, 1, "give --bins");
  refuses({wide, "-o", wide}, 1, "would overwrite");
  refuses({wide, "-o", folder / "out.txt"}, 1, "out.txt");
  refuses({folder / "two\nlines.npy", "-o", wide}, 1, "two?lines.npy");
  refuses({wide, "--bins", "0"}, 2, "--bins");
  refuses({wide, "--bins", "2,2"}, 2, "--bins has 2");
  refuses({wide, "--strategy", "guess"}, 2, "privatized");
  refuses({wide, "--strategy", "atomic"}, 2, "does not serve plain counts");
  refuses({wide, "--weights", wide, "--strategy", "partition"}, 2, "does not serve weights");
  refuses({wide, "--weights", tall}, 1, "tall.npy: its shape is 3 x 2");
  refuses({tall, "--weights", wide, "-o", wide}, 1, "would overwrite");
  refuses({wide, "--range", "3:1"}, 2, "\"3:1\"");
  refuses({wide, "--range", "0,1"}, 2, "takes LO:HI");
  refuses({wide, "--range", "0:1,0:2"}, 2, "--range has 2");
  refuses({wide, wide, wide, "--bins", "2,2"}, 2, "--bins has 2");
  refuses({wide, wide, "--columns", "1"}, 2, "one table");
  refuses({wide, "--columns", "x"}, 1, "numbered from 1 to 3");
  refuses({folder.write("z.npy", npy(npy_header("'<c8'", "()"), "12345678"))}, 1, "z.npy: it holds complex numbers");
  refuses({folder.write("lie.npy", npy(npy_header("'<f8'", "(9000000000,)"), "1"))}, 1, "promises 9000000000 float64");
  refuses({folder.write("sum.csv", "n,v\na,1\nTotal,1\n"), "--columns", "v"}, 1, "sum.csv: line 3");
  CHECK(contents_of(wide) == before);
}

}  // namespace heddle::test
