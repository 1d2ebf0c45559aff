#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace heddle::cli {

struct tsp_arguments {
  common_options common;
  std::string file;
  std::vector<std::string> columns;
  bool open = false;
  std::optional<std::size_t> start;
  std::optional<std::size_t> end;
};

void run_tsp(const tsp_arguments& arguments, const console& streams);

}  // namespace heddle::cli
