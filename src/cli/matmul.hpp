#pragma once

#include <string>

#include "cli/command.hpp"

namespace heddle::cli {

struct matmul_arguments {
  common_options common;
  std::string a;
  std::string b;
  bool wrap = false;
};

void run_matmul(const matmul_arguments& arguments, const console& streams);

}  // namespace heddle::cli
