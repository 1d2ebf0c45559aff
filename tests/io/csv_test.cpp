#include <cmath>
#include <numeric>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using numbers = std::vector<double>;

io::array read(const std::string& text) {
  return io::read_array(scratch_folder().write("table.csv", text));
}

std::vector<io::array> columns(const std::string& text, const std::vector<std::string>& names = {"n", "Energy"}) {
  return io::read_columns(scratch_folder().write("table.csv", text), names);
}

}  // namespace

TEST_CASE("a table reads the same however it is saved", "[io]") {
  for (const char* text : {
           "1.5,-2\n3,4e1\n",
           "\xef\xbb\xbfx,y\r\n1.5,-2\r\n3,40",
           "x;y\n1,5;-2\n3;40\n",
           "x\ty\r1,5\t-2\r3\t40\r",
           "  1.5   -2\n  3    +40\n",
           "\"x\",\"y, in mm\"\n\"1,5\", \"-2\"\n3 , 40\n",
           "Run 3, 2024\n\nx,y\n1.5,-2,,\n,,,\n\n3,40,,\n\n",
           "sep=;\nResults;;\n# by hand\n1.5;-2;\n3;40;\n",
           ",x,y\n,1.5,-2\n,3,40\n",
       }) {
    CAPTURE(text);
    const io::array table = read(text);
    CHECK(table.shape == io::shape{2, 2});
    CHECK(values_of<double>(table) == numbers{1.5, -2, 3, 40});
  }
}

TEST_CASE("a table of whole numbers keeps all of their bits", "[io]") {
  CHECK(values_of<std::int64_t>(read("n\n9007199254740993\n-1\n")) ==
        std::vector<std::int64_t>{9'007'199'254'740'993, -1});
  for (const char* text : {"Report,\n,\n1,2\n3,4\n", "sep=,\n1,2\n3,4\n"})
    CHECK(values_of<std::int64_t>(read(text)) == std::vector<std::int64_t>{1, 2, 3, 4});
  CHECK(values_of<double>(read("1;48.137\n2;11.575\n")) == numbers{1, 48.137, 2, 11.575});
  CHECK(values_of<double>(read("1\n2.0\n1e999\n")) == numbers{1, 2, INFINITY});
}

TEST_CASE("named columns are found, whatever else the table holds", "[io]") {
  for (const char* text : {
           "Energy,n\n1.5,7\n-2,8\n",
           "place,ENERGY,note,N\r\nNew York,1.5,,7\r\n\"Paris, TX\",-2,\"a; b\",8\r\n",
           "n;Energy;note\r\n7;1,5;\"a \"\"b\"\"\r\n\r\n9;9\"\r\n8;-2;\"c\r\nline 2\"\r\n",
           "Run 3\n\nid;energy;n;\na;1,5;7;\n;;;\nb;-2;8;\n",
           "\tenergy\tEnergy\tn\n0\t9\t1.5\t7\n1\t9\t-2\t8\n",
       }) {
    CAPTURE(text);
    CHECK(values_of<std::int64_t>(columns(text)[0]) == std::vector<std::int64_t>{7, 8});
    CHECK(values_of<double>(columns(text)[1]) == numbers{1.5, -2});
  }
  CHECK(values_of<double>(columns("Energy\nenergy,n\n1.5,7\n", {"energy"})[0]) == numbers{1.5});
  CHECK(values_of<double>(columns("2,1\n3,4.5\n", {"2", "1"})[0]) == numbers{1, 4.5});

  CHECK_THROWS_SAYING(columns("Title\nn,E\n1,2\n"), io::file_error, "no column called \"Energy\"; it has \"n\", \"E\"");
  CHECK_THROWS_SAYING(columns("1,2\n"), io::file_error, "no row of names");
  CHECK_THROWS_SAYING(columns("1,2\n", {"3"}), io::file_error, "numbered from 1 to 2");
  CHECK_THROWS_SAYING(columns("n,Energy,n\n1,2,3\n"), io::file_error, "line 1: more than one column");
  CHECK_THROWS_SAYING(columns("n,Energy\n1,2\n3\n"), io::file_error, "line 3: column 2 is empty");
  CHECK_THROWS_SAYING(columns("n,Energy\nx,y\n1,2\n"), io::file_error, "line 2: column 1 is \"x\"");
  CHECK_THROWS_SAYING(columns("n,Energy\n1,2,5\n"), io::file_error, "line 2: it has 3 cells");
}

TEST_CASE("numbered columns are found, whatever else the table holds", "[io]") {
  for (const char* text : {
           "a,7,b,1.5,c\nd,8,e,-2,f\n",
           "name,n,note,energy,more\na,7,,1.5\nb,8,x,-2,y\n",
           "Run 3;2024\n\nname;n;note;energy\nNew York;7;b;1,5\nUlm;8;9;-2\n",
           ",name,n,note,energy\n,a,7,b,1.5\n,c,8,d,-2\n",
       }) {
    CAPTURE(text);
    const auto found = columns(text, {"4", "2"});
    CHECK(values_of<double>(found[0]) == numbers{1.5, -2});
    CHECK(values_of<std::int64_t>(found[1]) == std::vector<std::int64_t>{7, 8});
  }
  CHECK_THROWS_SAYING(columns("a,n/a\nb,2\n", {"2"}), io::file_error, "line 1: column 2 is \"n/a\"");
  CHECK_THROWS_SAYING(columns("name,n\na,lost\nb,2\n", {"2"}), io::file_error, "line 2: column 2 is \"lost\"");
  CHECK_THROWS_SAYING(columns("name,n\na,\nb,2\n", {"2"}), io::file_error, "line 2: column 2");
  CHECK_THROWS_SAYING(columns("id,2023,2024\n1,5,6\n", {"2"}), io::file_error, "may be a header or data");
}

TEST_CASE("a row of totals is refused, and a category of that name is not", "[io]") {
  for (const char* label : {"Total", "TOTALS:", "Grand total", "Summe", "Average"}) {
    for (const char* name : {"n", "1"}) {
      CHECK_THROWS_SAYING(columns(std::string("n,what\n1,a\n2,b\n3,") + label + "\n,\n", {name}), io::file_error,
                          std::string("line 4: column 2 is \"") + label + "\", so this row seems to sum up");
    }
  }
  CHECK_THROWS_SAYING(columns("what,n\nTotal,3\na,3\n", {"n"}), io::file_error, "line 2");
  CHECK_THROWS_SAYING(columns("what,n\na,3\nSubtotal,3\nb,1\nSubtotal,1\n", {"n"}), io::file_error, "line 5");
  CHECK(columns("eclipse,n\nTotal,1\nPartial,2\nTotal,3\n", {"n"})[0].shape == io::shape{3});
  CHECK(columns("operation,n\nsum,1\nTotally,2\n", {"n"})[0].shape == io::shape{2});
}

TEST_CASE("a single column has a header, and a title that stands apart", "[io]") {
  for (const char* text : {"x1\n1.5\n2\n", "Run 3\n\nx\n1.5\n2\n", "Run 3\n\"\"\nx\n1.5\n2\n", "sep=;\nx\n1.5\n2\n"}) {
    CAPTURE(text);
    CHECK(values_of<double>(read(text)) == numbers{1.5, 2});
  }
  CHECK_THROWS_SAYING(read("x\nabout 1.5\n2\n"), io::file_error, "line 2: column 1 is \"about 1.5\"");
  CHECK_THROWS_SAYING(read("(1.5)\n2\n"), io::file_error, "line 1: column 1 is \"(1.5)\"");
  CHECK_THROWS_SAYING(read("\u22121.5\n2\n"), io::file_error, "not ASCII");
}

TEST_CASE("a table of many pieces reads as a short one does", "[io]") {
  constexpr int rows = 2500;
  const std::string long_label(1000, 'a');
  const auto table = [](const std::string& first, const std::string& label, const std::string& last) {
    std::string text = "n;label;Energy\n" + first + "\n";
    for (int i = 1; i < rows; ++i) text.append(std::to_string(i)).append(";").append(label).append(";7\n");
    return text + last + "\n";
  };
  std::vector<std::int64_t> n(rows + 1);
  std::iota(n.begin(), n.end(), 0);
  numbers energy(rows + 1, 7);
  energy.front() = 1.125;
  energy.back() = 0.5;
  const auto reads = [&](const std::string& text) {
    const auto read = columns(text);
    return values_of<std::int64_t>(read[0]) == n && values_of<double>(read[1]) == energy;
  };
  CHECK(reads(table("0;a;1.1250", long_label, "2500;a;0.5")));
  CHECK(reads(table("0;a;1,125", long_label, "2500;a;0,5")));  // the last row settles the first
  CHECK(reads(table("0;mean;1.1250", long_label, "2500;mean;0.5")));
  CHECK(reads(table("0;a;1.1250", '"' + long_label + "\n1;b;2\n1;c\"", "2500;a;0.5")));

  const auto refuses = [&](const std::string& first, const std::string& last, const std::string& cause) {
    CHECK_THROWS_SAYING(columns(table(first, long_label, last)), io::file_error, cause);
  };
  refuses("0;a;1", "2500;a;", "line 2502: column 3 is empty");
  refuses("0;a;1,5", "2500;a;0.5", "line 2502: column 3 is \"0.5\", but an earlier number has the other decimal mark");
  refuses("0;a;1", "2500;Total;9", "line 2502: column 2 is \"Total\"");
}

TEST_CASE("an empty, stray or ambiguous cell is refused with its line", "[io]") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_SAYING(read(text), io::file_error, cause);
  };
  refuses("1,2\n,4\n", "line 2: column 1 is empty");
  refuses("1,2\n3,\n5,6\n", "line 2: column 2 is empty");
  refuses("1,\n3,4\n", "line 2: it has 2 cells");
  refuses("1,n/a\n3,4\n", "line 1: column 2 is \"n/a\"");
  refuses("n/a,2\n3,4\n", "line 1: column 1 is \"n/a\"");
  refuses("Title\nabout 1,2\n3,4\n", "line 2: column 1 is \"about 1\"");
  refuses("1\n#DIV/0!\n2\n", "line 2: column 1 is \"#DIV/0!\"");
  refuses("1,2\n3,4\nTotal,6\n", "line 3: column 1 is \"Total\"");
  refuses("1,234;5\n6;7\n", "decimals or thousands");
  refuses("1;5\n2;1.900\n", "line 2: column 2 is \"1.900\", where the point may mark decimals or thousands");
  refuses("1,2\n\"3,4\n5,6\n", "line 2: a quote is opened but never closed");
  refuses("1,2\n\"3,4\n\"5\",6\n7,8\n", "line 2: a quote is opened but never closed");
  refuses("1,5;2.5\n", "the other decimal mark");
  refuses("x\n1,5\n2,5\n", "line 2: it has 2 cells");
  refuses("x\nN/A\n2\n", "line 2: column 1 is \"N/A\"");
  refuses("x,y\n#DIV/0!,1\n2,3\n", "line 2: column 1 is \"#DIV/0!\"");
  refuses("x\n1\n\"\"\n2\n", "line 3: column 1 is empty");
  refuses("x,y\n1,\n2,\n", "line 2: column 2 is empty");
  refuses("x,y\n", "no rows of numbers");
  refuses(std::string("\xff\xfe"
                      "1\0",
                      4),
          "UTF-16");
}

}  // namespace heddle::test
