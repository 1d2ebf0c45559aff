#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/run.hpp"

namespace heddle::test {

namespace fs = std::filesystem;

scratch_folder::scratch_folder()
    : root_(fs::temp_directory_path() / ("heddle-test-" + std::to_string(std::random_device()()))) {
  fs::create_directory(root_);
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string scratch_folder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(root_ / name, std::ios::binary) << bytes;
  return root_ / name;
}

std::string contents_of(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string npy(const std::string& header, const std::string& data, char version) {
  return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

std::string npy_header(const std::string& type, const std::string& shape, const std::string& column_major) {
  return "{'descr': " + type + ", 'fortran_order': " + column_major + ", 'shape': " + shape + ", }\n";
}

command_result run_command(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(arguments, out, err);
  return {status, out.str(), err.str()};
}

void refusal_check::operator()(std::vector<std::string> arguments, int status, const std::string& cause) const {
  arguments.insert(arguments.begin(), subcommand);
  CAPTURE(arguments);
  const command_result result = run_command(arguments);
  CHECK(result.status == status);
  CHECK(result.out.empty());
  CHECK(std::ranges::count(result.err, '\n') == 1);
  CHECK_THAT(result.err, Catch::Matchers::ContainsSubstring(cause));
}

fs::path test_data(std::string_view folder) {
  const char* variable = std::getenv("HEDDLE_TEST_DATA");
  const fs::path root = variable == nullptr ? "" : variable;
  if (root.empty()) SKIP("HEDDLE_TEST_DATA is not set");
  return root / folder;
}

std::vector<std::map<std::string, std::string>> read_table(const fs::path& file) {
  std::istringstream text(contents_of(file));
  std::vector<std::string> names;
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(text, line);) {
    std::istringstream cells(line);
    std::string cell;
    if (names.empty()) {
      while (std::getline(cells, cell, '\t')) names.push_back(cell);
    } else {
      auto& row = rows.emplace_back();
      for (std::size_t i = 0; std::getline(cells, cell, '\t'); ++i) row[names.at(i)] = cell;
    }
  }
  REQUIRE_FALSE(rows.empty());
  return rows;
}

}  // namespace heddle::test
