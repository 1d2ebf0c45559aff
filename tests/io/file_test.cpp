#include <numeric>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {

namespace fs = std::filesystem;

TEST_CASE("a failed write leaves the old file and no litter", "[io]") {
  const scratch_folder folder;
  const std::string file = folder.write("out.csv", "old");
  const auto fail_halfway = [](std::ostream& out) {
    out << "new";
    throw error("halfway");
  };
  CHECK_THROWS_AS(io::replace_file(file, fail_halfway), error);
  CHECK(contents_of(file) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.root()), {}) == 1);
}

TEST_CASE("a write goes through a link and keeps the file's permissions", "[io]") {
  const scratch_folder folder;
  const std::string file = folder.write("real.csv", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, folder / "link.csv");
  folder.save("link.csv", std::vector{1});
  CHECK(contents_of(file) == "1\n");
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("a file of several pieces is read whole", "[io]") {
  std::vector<std::int64_t> numbers(2'200'003);
  std::iota(numbers.begin(), numbers.end(), 0);
  const io::array read = io::read_array(scratch_folder().save("large.npy", numbers));
  CHECK(std::ranges::equal(read.elements().as<std::int64_t>(), numbers));
}

TEST_CASE("CSV has a row per line, at round-trip precision", "[io]") {
  const scratch_folder folder;
  CHECK(contents_of(folder.save("m.CSV", std::vector<std::int8_t>{1, -2, 65, 4}, {2, 2})) == "1,-2\n65,4\n");
  CHECK(contents_of(folder.save("v.csv", std::vector{0.1, 1.0 / 3})) == "0.1\n0.3333333333333333\n");
}

TEST_CASE("what cannot be read or written is named with its cause", "[io]") {
  const scratch_folder folder;
  fs::create_directory(folder / "folder.npy");
  CHECK_THROWS_SAYING(io::read_array(folder / "missing.npy"), io::file_error, "missing.npy: cannot read it: No such");
  CHECK_THROWS_SAYING(io::read_array(folder / "folder.npy"), io::file_error, "directory");
  CHECK_THROWS_SAYING(io::read_array(folder.write("empty.npy", "")), io::file_error, "empty");
  CHECK_THROWS_SAYING(io::read_array(folder.write("a.jpg", "x")), io::file_error, "end the name in");
  CHECK_THROWS_SAYING(folder.save("folder.npy", std::vector{1}), io::file_error, "not a regular file");
  CHECK_THROWS_SAYING(io::require_writable(folder / "no/out.npy", 1), io::file_error, "there is no folder");
  CHECK_THROWS_SAYING(io::require_writable("line.png", 1), io::file_error, "two axes");
}

}  // namespace heddle::test
