#include "io/cities.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using numbers = std::vector<double>;

io::cities read(const std::string& text, const char* file = "a.tsp", const std::vector<std::string>& names = {}) {
  return io::read_cities(scratch_folder().write(file, text), names);
}

numbers upper_triangle(const io::cities& map) {
  numbers distances;
  for (std::size_t from = 0; from < map.count; ++from) {
    for (std::size_t to = from + 1; to < map.count; ++to) {
      CHECK(map.distance(from, to) == map.distance(to, from));
      distances.push_back(map.distance(from, to));
    }
  }
  return distances;
}

}  // namespace

TEST_CASE("every published instance has its canonical tour length", "[io][data]") {
  const auto folder = test_data("tsplib");
  for (const auto& row : read_table(folder / "expected.tsv")) {
    CAPTURE(row.at("file"));
    const io::cities map = io::read_cities(folder / row.at("file"));
    REQUIRE(map.count == std::stoul(row.at("n")));
    double length = 0;
    for (std::size_t city = 0; city < map.count; ++city) length += map.distance(city, (city + 1) % map.count);
    CHECK(length == std::stod(row.at("canonical_tour")));
  }
}

TEST_CASE("every layout of listed weights gives the same matrix", "[io]") {
  for (const auto& [format, weights] : std::map<std::string, std::string>{
           {"FULL_MATRIX", "9 1 2 3 1 9\n4 5 2 4 9 6 3 5 6 9"},
           {"UPPER_ROW", "1 2 3 4 5 6"},
           {"LOWER_COL", "1 2 3 4 5 6"},
           {"LOWER_ROW", "1 2 4 3 5 6"},
           {"UPPER_COL", "1 2 4 3 5 6"},
           {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
           {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"},
           {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
           {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"},
       }) {
    CAPTURE(format);
    std::string text = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: ";
    CHECK(upper_triangle(read(text.append(format).append("\nEDGE_WEIGHT_SECTION\n").append(weights))) ==
          numbers{1, 2, 3, 4, 5, 6});
  }
}

TEST_CASE("each formula rounds as TSPLIB says", "[io]") {
  const auto distance = [](const std::string& type, const std::string& first, const std::string& second) {
    return read("DIMENSION: 2\nEDGE_WEIGHT_TYPE: " + type + "\nNODE_COORD_SECTION\n1 " + first + "\n2 " + second)
        .distance(0, 1);
  };
  CHECK(distance("EUC_2D", "0 0", "1.5 2") == 3);
  CHECK(distance("EUC_3D", "0 0 0", "1 2 2.1") == 3);
  CHECK(distance("CEIL_2D", "0 0", "1 1") == 2);
  CHECK(distance("ATT", "0 0", "10 0") == 4);
  CHECK(distance("MAN_2D", "0 0", "-1.3 2.3") == 4);
  CHECK(distance("MAX_3D", "0 0 0", "1 -7.4 2") == 7);
  CHECK(distance("GEO", "-0.30 0", "0.30 0") == 112);  // a degree of latitude
}

TEST_CASE("an instance reads the same however it is typed", "[io]") {
  for (const char* text : {
           "NAME: a\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 "
           "4\nEOF\n\nnotes",
           "\xef\xbb\xbf"
           "DIMENSION : 3 \r\nTYPE : TSP "
           "(mine)\r\nEDGE_WEIGHT_TYPE:EUC_2D\r\n\r\nNODE_COORD_SECTION\r\n003\t3\t4\r\n001 0 0\r\n 2 3e0 0",
           "Three towns\nedge_weight_type euc_2d\nnode_coord_section:\n0 0 0\n1 3 0\n\n2 3 4\nComment: late\nDimension "
           "3\neof",
       }) {
    CAPTURE(text);
    CHECK(upper_triangle(read(text)) == numbers{3, 5, 4});
  }
}

TEST_CASE("a faulty instance is refused with its cause", "[io]") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_SAYING(read(text), io::file_error, cause);
  };
  const std::string points = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n";
  const std::string listed = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1\n";
  refuses("x,y\n1,2\n", "no DIMENSION");
  refuses("TYPE: CVRP\n", "line 1: there is no support for the TYPE \"CVRP\"");
  refuses("DIMENSION: -3\n", "line 1: DIMENSION is \"-3\"");
  refuses("DIMENSION: 2\nEDGE_WEIGHT_TYPE: XRAY1\n", "line 2");
  refuses(points, "lists 1 cities");
  refuses(points + "1 1 1\n", "line 5: city 1 is listed twice");
  refuses(points + "2 1\n", "line 5: city 2 has 1 coordinates");
  refuses(points + "2 1,5 1\n", "line 5: \"1,5\" is not a number");
  refuses(points + "2 1 1\nFIXED_EDGES_SECTION\n1 2\n-1\n", "line 6: there is no support");
  refuses("DIMENSION: 1000000000\n" + listed, "lists 2");
  refuses("DIMENSION: 2\n" + listed + "x 1 0\n", "line 6: \"x\" is neither");
}

TEST_CASE("a table gives its x and y, the columns that are named, or all of them", "[io]") {
  const std::vector<io::point> places{{5, 1, 0}, {7, 2.5, 0}};
  CHECK(read("5,1\n7,2.5\n", "a.csv").places == places);
  CHECK(read("id;Y;X;town\n1;1;5;Ulm\n2;2,5;7;Bonn\n", "a.csv").places == places);
  CHECK(read("east,north,stop\n5,1,a\n7,2.5,b\n", "a.csv", {"east", "north"}).places == places);
  CHECK(read("5,1,9\n7,2,3\n", "a.csv").places.back() == io::point{7, 2, 3});
  CHECK(read("z,x,y\n3,7,2\n", "a.csv").places.back() == io::point{7, 2, 3});
  CHECK(read("0,0\n3,0\n", "a.csv").places.back() == io::point{3, 0, 0});

  const std::string square = "0,4,5\n4,0,3\n5,3,0\n";
  CHECK_THROWS_SAYING(read(square, "a.csv"), io::file_error, "may hold distances");
  CHECK_THROWS_SAYING(read("0,4\n4,0\n", "a.csv"), io::file_error, "may hold distances");
  CHECK(read(square, "a.csv", {"1", "2", "3"}).places.back() == io::point{5, 3, 0});
  CHECK(read("x,y,z\n" + square, "a.csv").places.back() == io::point{5, 3, 0});
  CHECK_THROWS_SAYING(read("town,x,y\nUlm,1,2\nTotal,1,2\n", "a.csv"), io::file_error, "line 3");
  CHECK_THROWS_SAYING(read("1,5,1\n2,7,2\n", "a.csv"), io::file_error, "may number the cities");
  CHECK_THROWS_SAYING(read("1,2,3,4\n", "a.csv"), io::file_error, "--columns");
  CHECK_THROWS_SAYING(read("1,2\nnan,4\n", "a.csv"), io::file_error, "city 1");
}

}  // namespace heddle::test
