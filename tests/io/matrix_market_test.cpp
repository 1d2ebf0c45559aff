#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using numbers = std::vector<double>;

numbers dense(const std::string& text) {
  return io::to_doubles(io::read_array(scratch_folder().write("matrix.mtx", text)).elements());
}

std::string banner(const std::string& kind) {
  return "%%MatrixMarket matrix " + kind + "\n";
}

}  // namespace

TEST_CASE("every kind of Matrix Market header is read", "[io]") {
  CHECK(dense(banner("coordinate real general") + "2 3 3\n1 3 1.5\n2 1 -2\n1 3 1\n") == numbers{0, 0, 2.5, -2, 0, 0});
  CHECK(dense(banner("coordinate integer symmetric") + "2 2 2\n1 1 4\n2 1 7\n") == numbers{4, 7, 7, 0});
  CHECK(dense(banner("coordinate pattern symmetric") + "2 2 1\n1 2\n") == numbers{0, 1, 1, 0});
  CHECK(dense(banner("coordinate real skew-symmetric") + "2 2 1\n2 1 3\n") == numbers{0, -3, 3, 0});
  CHECK(dense(banner("coordinate complex hermitian") + "2 2 1\n2 1 1 2\n") == numbers{0, 0, 1, -2, 1, 2, 0, 0});
  CHECK(dense(banner("coordinate complex symmetric") + "2 2 1\n2 1 1 2\n") == numbers{0, 0, 1, 2, 1, 2, 0, 0});
  CHECK(dense(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6") == numbers{1, 3, 5, 2, 4, 6});
  CHECK(dense(banner("array integer symmetric") + "2 2\n1\n2\n3\n") == numbers{1, 2, 2, 3});
  CHECK(dense(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n") == numbers{0, -1, -2, 1, 0, -3, 2, 3, 0});
  CHECK(dense(banner("array complex hermitian") + "2 2\n1 0\n2 3\n4 0\n") == numbers{1, 0, 2, -3, 2, 3, 4, 0});
  CHECK(dense(banner("coordinate real general") + "0 0 0\n").empty());
}

TEST_CASE("a Matrix Market file reads the same however it is typed", "[io]") {
  for (const char* text : {
           "\xef\xbb\xbf%%MatrixMarket matrix coordinate real general\r\n1 2 1\r\n1 2 150\r\n",
           "%MatrixMarket  MATRIX Coordinate REAL General\r1 2 1\r1 2 150",
           "My matrix\n\n%%MatrixMarket matrix coordinate real general\n% note\n\n\t1\t2\t1\n%\n\n  1 2 +1.5D+2 % "
           "why\n\n",
       }) {
    CHECK(dense(text) == numbers{0, 150});
  }
}

TEST_CASE("a bad Matrix Market file is refused with its line and cause", "[io]") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_SAYING(dense(text), io::file_error, cause);
  };
  const std::string general = banner("coordinate real general");
  refuses("2 2 1\n1 1 1\n", "no line starts with %%MatrixMarket");
  refuses(banner("coordinate quaternion general"), "line 1: the banner's field is \"quaternion\"");
  refuses(general, "ends before its size line");
  refuses(general + "2 2\n", "line 2: the number of entries is missing");
  refuses(general + "2 -2 1\n", "line 2: the number of columns is \"-2\"");
  refuses(general + "2 2 2\n1 1 1.000000000\n", "line 3: the file ends after 1 of the 2 entries that line 2");
  refuses(general + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1 entries");
  refuses(general + "2 2 999999999999\n1 1 1\n", "line 2: it promises 999999999999 entries");
  refuses(general + "2000000000 2 1\n1 1 1\n", "line 2: the matrix is 2000000000 x 2");
  refuses(general + "99999999999 2 1\n1 1 1\n", "the limit on each side");
  refuses(banner("array real general") + "2000000000 2000000000\n1\n", "line 2: it promises");
  refuses(general + "2 2 1\n0 1 1\n", "line 3: row 0 is outside 1 to 2");
  refuses(general + "2 2 1\n1 3 1\n", "line 3: column 3 is outside 1 to 2");
  refuses(general + "2 2 1\n1 1    \n", "line 3: a value is missing");
  refuses(general + "2 2 1\n1 1 1,5\n", "line 3: \"1,5\" is not a number");
  refuses(general + "2 2 1\n1 1 1 2\n", "line 3: \"2\" is one field more");
  refuses(banner("coordinate real symmetric") + "2 3 0\n", "not square");
  refuses(banner("coordinate real symmetric") + "2 2 2\n1 2 1\n2 1 1\n", "lists both (1, 2) and (2, 1)");
  refuses(banner("coordinate real skew-symmetric") + "2 2 1\n1 1 1\n", "only zeros on its diagonal");
}

}  // namespace heddle::test
