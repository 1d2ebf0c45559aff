#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace heddle::cli {

struct histogram_arguments {
  common_options common;
  std::vector<std::string> files;
  std::vector<std::size_t> bins;
  std::vector<std::string> ranges;
  std::vector<std::string> columns;
  std::string weights;
};

void run_histogram(const histogram_arguments& arguments, const console& streams);

}  // namespace heddle::cli
