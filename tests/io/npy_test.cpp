#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

using namespace std::string_literals;

io::array read(const std::string& bytes) {
  return io::read_array(scratch_folder().write("array.NPY", bytes));
}

}  // namespace

TEST_CASE("every layout of .npy reads as row-major, native values", "[io]") {
  const std::vector<std::int16_t> expected{1, 2, 3, 4, 5, 256};
  const std::string little = "\1\0\2\0\3\0\4\0\5\0\0\1"s;
  CHECK(values_of<std::int16_t>(read(npy(npy_header("'<i2'", "(2, 3)"), little))) == expected);
  CHECK(values_of<std::int16_t>(read(npy(npy_header("'<i2'", "(2L, 3L)"), little, 2))) == expected);
  CHECK(values_of<std::int16_t>(read(npy(npy_header("'>i2'", "(2, 3)", "True"), "\0\1\0\4\0\2\0\5\0\3\1\0"s, 3))) ==
        expected);
  CHECK(values_of<std::int16_t>(read(npy(R"({"shape":(6,),"fortran_order":False,"descr":"<i2"})", little))) ==
        expected);
  CHECK(values_of<std::uint8_t>(read(npy(npy_header("'|u1'", "(2, 2, 2)", "True"), "\0\4\2\6\1\5\3\7"s))) ==
        std::vector<std::uint8_t>{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(values_of<std::uint8_t>(read(npy(npy_header("'|b1'", "()"), "\1"))) == std::vector<std::uint8_t>{1});
  CHECK(values_of<float>(read(npy(npy_header("'>f4'", "()"), "\x3f\x80\0\0"s))) == std::vector<float>{1});
  CHECK(io::to_doubles(read(npy(npy_header("'>c16'", "()"), "\x40\0\0\0\0\0\0\0\xc0\0\0\0\0\0\0\0"s)).elements()) ==
        std::vector<double>{2, -2});
  CHECK(read(npy(npy_header("'<f8'", "(0, 3)", "True"), "")).shape == io::shape{0, 3});
}

TEST_CASE("a written .npy has an aligned header and reads back", "[io]") {
  const scratch_folder folder;
  const std::vector<std::uint64_t> values{1, 2, UINT64_MAX};
  const std::string file = folder.save("out.npy", values);
  CHECK(contents_of(file).size() == 128 + 3 * 8);
  CHECK(contents_of(file).substr(10, 58) == "{'descr': '<u8', 'fortran_order': False, 'shape': (3, ), }");
  CHECK(values_of<std::uint64_t>(io::read_array(file)) == values);
}

TEST_CASE("a bad .npy is refused with its cause", "[io]") {
  const auto refuses = [](const std::string& bytes, const std::string& cause) {
    CHECK_THROWS_SAYING(read(bytes), io::file_error, cause);
  };
  refuses("1,2,3", "not a .npy file");
  refuses(npy(npy_header("'<i4'", "(1,)"), "abcd", 4), "version 4");
  refuses(npy(npy_header("'<i4'", "(1,)"), "").substr(0, 30), "cut short");
  refuses(npy(npy_header("'<i4'", "(2,)"), "abcd"), "promises 2 int32 values, but 4 bytes");
  refuses(npy(npy_header("'<i4'", "(1,)"), "abcdefgh"), "promises 1 int32 values, but 8 bytes");
  refuses(npy(npy_header("'<i4'", "(1000000000000,)"), "abcd"), "promises");
  refuses(npy(npy_header("'<i4'", "(4611686018427387905,)"), "abcd"), "promises");
  refuses(npy(npy_header("'<i4'", "(2000000000, 0)"), ""), "the other sides of an empty array");
  refuses(npy(npy_header("'<i4'", "(-1,)"), "abcd"), "'shape'");
  refuses(npy(npy_header("'<f2'", "(1,)"), "ab"), "'f2'");
  refuses(npy(npy_header("'|O'", "(1,)"), "x"), "'O'");
  refuses(npy(npy_header("[('x', '<i4')]", "(1,)"), "abcd"), "records");
  refuses(npy("{'descr': '<i4', 'shape': (1,)}", "abcd"), "'fortran_order'");
}

}  // namespace heddle::test
