#pragma once

#include <string>

#include "cli/command.hpp"

namespace heddle::cli {

struct spmv_arguments {
  common_options common;
  std::string matrix;
  std::string x;
  bool transpose = false;
};

void run_spmv(const spmv_arguments& arguments, const console& streams);

}  // namespace heddle::cli
