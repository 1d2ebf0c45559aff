#include <nlohmann/json.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

io::array product(std::vector<std::string> arguments) {
  const scratch_folder folder;
  arguments.insert(arguments.begin(), {"matmul", "--json", "--compare", "-o", folder / "c.npy"});
  const command_result result = run_command(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  CHECK(nlohmann::json::parse(result.out).at("strategies").size() >= 4);
  return io::read_array(folder / "c.npy");
}

}  // namespace

TEMPLATE_TEST_CASE("the command multiplies matrices and vectors, in the type that suits them", "[cli]", on_cpu,
                   on_cuda) {
  const std::string backend = "--backend=" + std::string(name(TestType::make().backend()));
  const scratch_folder folder;
  const std::string bytes = folder.save("a.npy", std::vector<std::int8_t>{100, 2, 3, -4, 5, 6}, {2, 3});
  const std::string floats = folder.save("f.npy", std::vector<float>{0.5, 1, 2, 3}, {2, 2});

  const io::array whole = product({backend, bytes, folder.write("b.csv", "7,0\n0,1\n1,1\n")});
  CHECK(whole.shape == io::shape{2, 2});
  CHECK(values_of<std::int64_t>(whole) == std::vector<std::int64_t>{703, 5, -22, 11});
  CHECK(values_of<float>(product({backend, floats, floats})) == std::vector<float>{2.25, 3.5, 7, 11});
  const std::string by_column = folder.write("t.npy", npy(npy_header("'|u1'", "(2, 2)", "True"), "\1\3\2\4"));
  CHECK(values_of<std::int64_t>(product({backend, by_column, by_column})) == std::vector<std::int64_t>{7, 10, 15, 22});
  CHECK(values_of<double>(product({backend, by_column, folder.write("v.csv", "0.5\n1\n")})) == std::vector{2.5, 5.5});
  for (const std::string& x :
       {folder.save("x.npy", std::vector{0.5, 0.0, 1.0}), folder.write("row.csv", "0.5,0,1\n")}) {
    const io::array y = product({backend, bytes, x});
    CHECK(y.shape == io::shape{2});
    CHECK(values_of<double>(y) == std::vector<double>{53, 4});
  }
}

TEST_CASE("the command refuses a product that may not fit, unless it is to wrap", "[cli]") {
  const scratch_folder folder;
  const std::string lowest = folder.save("lowest.npy", std::vector{INT32_MIN, INT32_MIN});
  const std::string square = folder.save("square.npy", std::vector(9, 1.0), {3, 3});
  CHECK(values_of<std::int64_t>(product({lowest, lowest, "--wrap"})) == std::vector{INT64_MIN});

  const refusal_check refuses{"matmul"};
  refuses({lowest, lowest}, 1, "give --wrap");
  refuses({square, lowest}, 1, "which is 3 x 3, by " + lowest + ", which is 2");
  refuses({square, folder.save("cube.npy", std::vector(3, 1), {3, 1, 1})}, 1, "no matrix or vector");
  refuses({folder.write("tall.npy", npy(npy_header("'<f8'", "(16000000, 0)"), "")),
           folder.write("wide.npy", npy(npy_header("'<f8'", "(0, 16000000)"), ""))},
          1, "a product of 16000000 x 16000000 needs");
  refuses({square, square, "--strategy", "segmented"}, 2, "does not serve");
  refuses({square, square, "-o", square}, 1, "would overwrite");
}

}  // namespace heddle::test
