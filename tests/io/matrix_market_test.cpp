#include <numeric>
#include <random>
#include <set>

#include "io/matrix_market.hpp"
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

TEST_CASE("a position counts once, in whatever order it is listed", "[io]") {
  const auto positions = [](const std::string& entries) {
    const std::string text = banner("coordinate pattern symmetric") + "3 3 3\n" + entries;
    return io::read_matrix_market(scratch_folder().write("matrix.mtx", text)).count_positions();
  };
  CHECK(positions("1 1\n3 1\n2 2\n") == 4);
  CHECK(positions("2 2\n3 1\n1 1\n") == 4);
  CHECK(positions("1 1\n3 1\n3 1\n") == 3);
  CHECK(positions("3 3\n2 1\n3 3\n") == 3);
}

TEST_CASE("the positions of a long list in no order are counted", "[io]") {
  std::mt19937_64 random(1);
  for (const int side : {1, 400, INT32_MAX}) {
    constexpr std::size_t entries = 250'007;
    io::coordinate_matrix matrix;
    matrix.row_indices = io::bulk_array<std::int32_t>(entries);
    matrix.column_indices = io::bulk_array<std::int32_t>(entries);
    std::set<std::pair<int, int>> expected;
    for (std::size_t i = 0; i < entries; ++i) {
      matrix.row_indices[i] = static_cast<std::int32_t>(random() % side);
      matrix.column_indices[i] = static_cast<std::int32_t>(random() % side);
      expected.emplace(matrix.row_indices[i], matrix.column_indices[i]);
    }
    CHECK(matrix.count_positions() == expected.size());
  }
}

TEST_CASE("a Matrix Market file of many pieces keeps its order, and its first fault is named", "[io]") {
  constexpr int entries = 60'000;
  const auto listing = [](int promised, const std::string& newline, const std::vector<int>& spoiled = {}) {
    std::string text = "%%MatrixMarket matrix coordinate integer general" + newline + "70000 1 ";
    text += std::to_string(promised) + newline;
    for (int i = 1; i <= entries; ++i) {  // on line 2 i + 1
      const std::string number = std::to_string(i);
      text.append(number).append(std::ranges::count(spoiled, i) != 0 ? " 2 " : " 1 ").append(number).append(newline);
      text.append(i % 2 == 0 ? "% note" : "").append(newline);
    }
    return text;
  };
  numbers expected(70'000);
  std::iota(expected.begin(), expected.begin() + entries, 1);
  for (const char* newline : {"\n", "\r\n", "\r"}) CHECK((dense(listing(entries, newline)) == expected));
  CHECK_THROWS_SAYING(dense(listing(entries, "\n", {30'000, 59'000})), io::file_error, "line 60001: column 2");
  CHECK_THROWS_SAYING(dense(listing(25'000, "\n")), io::file_error, "line 50003: there are more than");
  CHECK_THROWS_SAYING(dense(listing(entries + 1, "\n")), io::file_error, "line 120002: the file ends after 60000");
}

TEST_CASE("a bad Matrix Market file is refused with its line and cause", "[io]") {
  const std::string general = banner("coordinate real general");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"%%MatrixMarket\u00a0matrix\n", "line 1: no plain space"},
      {"2 2 1\n1 1 1\n", "no line starts with %%MatrixMarket"},
      {banner("coordinate quaternion general"), "line 1: the banner's field is \"quaternion\""},
      {general, "ends before its size line"},
      {general + "2 2\n", "line 2: the number of entries is missing"},
      {general + "2 -2 1\n", "line 2: the number of columns is \"-2\""},
      {general + "2 2 2\n1 1 1.000000000\n", "line 3: the file ends after 1 of the 2 entries that line 2"},
      {general + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1 entries"},
      {general + "2 2 999999999999\n1 1 1\n", "line 2: it promises 999999999999 entries"},
      {general + "2000000000 2 1\n1 1 1\n", "line 2: the matrix is 2000000000 x 2"},
      {general + "99999999999 2 1\n1 1 1\n", "the limit on each side"},
      {banner("array real general") + "2000000000 2000000000\n1\n", "line 2: it promises"},
      {general + "2 2 1\n0 1 1\n", "line 3: row 0 is outside 1 to 2"},
      {general + "2 2 1\n1 3 1\n", "line 3: column 3 is outside 1 to 2"},
      {general + "2 2 1\n1 1    \n", "line 3: a value is missing"},
      {general + "2 2 1\n1 1 1,5\n", "line 3: \"1,5\" is not a number"},
      {general + "2 2 1\n1 1 1 2\n", "line 3: \"2\" is one field more"},
      {banner("coordinate real symmetric") + "2 3 0\n", "not square"},
      {banner("coordinate real symmetric") + "2 2 2\n1 2 1\n2 1 1\n", "lists both (1, 2) and (2, 1)"},
      {banner("coordinate real skew-symmetric") + "2 2 1\n1 1 1\n", "only zeros on its diagonal"},
  };
  for (const auto& [text, cause] : faults) CHECK_THROWS_SAYING(dense(text), io::file_error, cause);
}

}  // namespace heddle::test
