#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace heddle::cli {

/// The heddle command. Returns 0; 1 for bad input or strategies that disagree; 2 for bad usage.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err, bool err_is_terminal = false);

}  // namespace heddle::cli
