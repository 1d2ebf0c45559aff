// Scratch files, the command run in this process, and the folder of real data.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats.hpp"
#include "io/output.hpp"

namespace heddle::test {

/// A fresh folder that is removed afterwards.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  const std::filesystem::path& root() const { return root_; }
  std::string operator/(std::string_view name) const { return root_ / name; }

  /// These return the new file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

  template <class T>
  std::string save(std::string_view name, const std::vector<T>& values, const io::shape& shape = {}) const {
    io::write_array(*this / name, {values, shape.empty() ? io::shape{values.size()} : shape});
    return *this / name;
  }

 private:
  std::filesystem::path root_;
};

std::string contents_of(const std::filesystem::path& file);

/// Fails the test if the array holds another type.
template <class T>
std::vector<T> values_of(const io::array& data) {
  if (data.type != element_type_of<T>) throw error("the array holds ", name(data.type));
  const span<const T> values = data.elements().as<T>();
  return {values.begin(), values.end()};
}

/// A .npy file with this header text.
std::string npy(const std::string& header, const std::string& data, char version = 1);
std::string npy_header(const std::string& type, const std::string& shape, const std::string& column_major = "False");

struct command_result {
  int status;
  std::string out;
  std::string err;
};

command_result run_command(const std::vector<std::string>& arguments);

/// Checks that a subcommand exits with `status`, prints no result, and says `cause` in one line.
struct refusal_check {
  std::string subcommand;

  void operator()(std::vector<std::string> arguments, int status, const std::string& cause) const;
};

/// A folder under HEDDLE_TEST_DATA. Skips the test if that is unset.
std::filesystem::path test_data(std::string_view folder);

/// The rows of a tab-separated file, by column name.
std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& file);

}  // namespace heddle::test
