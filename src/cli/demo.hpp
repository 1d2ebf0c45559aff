#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace heddle::cli {

struct demo_arguments {
  common_options common;
  bool small = false;
};

void run_demo(const demo_arguments& arguments, const console& streams);

/// One table of the demo: the same contenders on several inputs.
struct demo_table {
  std::string title;
  std::vector<std::string> inputs{};
  std::vector<comparison> outcomes{};
  std::string note{};

  void add(std::string_view input, comparison outcome) {
    inputs.emplace_back(input);
    outcomes.push_back(std::move(outcome));
  }
};

/// What a workload's part of the demo is given.
struct demo_stage {
  context ctx;
  bool small;
  compare_options options;
  std::function<void(const demo_table&)> show;
};

void demo_histogram(const demo_stage& stage);
void demo_spmv(const demo_stage& stage);
void demo_dense(const demo_stage& stage);
void demo_tsp(const demo_stage& stage);

}  // namespace heddle::cli
