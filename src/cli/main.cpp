#include <iostream>

#include <unistd.h>

#include "cli/run.hpp"

int main(int argc, char** argv) {
  return heddle::cli::run({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
}
