#include "cli/demo.hpp"

#include <algorithm>

namespace heddle::cli {
namespace {

json to_json(const demo_table& table) {
  json inputs = json::array();
  for (std::size_t i = 0; i < table.inputs.size(); ++i) {
    json input{{"name", table.inputs[i]}};
    add_to_json(input, table.outcomes[i]);
    inputs.push_back(input);
  }
  return {{"title", table.title}, {"inputs", inputs}};
}

}  // namespace

void run_demo(const demo_arguments& arguments, const console& streams) {
  const context ctx = arguments.common.make_context(true);
  const bool as_json = arguments.common.json;
  if (!as_json) streams.out << "heddle demo on " << ctx.description() << ". Every result is checked.\n";

  json tables = json::array();
  bool all_agree = true;
  const auto show = [&](const demo_table& table) {
    all_agree = all_agree && std::ranges::all_of(table.outcomes, &comparison::all_agree);
    tables.push_back(to_json(table));
    if (!as_json) {
      streams.out << '\n'
                  << table.title << "\n\n"
                  << tabulate(table.inputs, table.outcomes) << table.note << std::flush;
    }
  };
  const demo_stage stage{
      ctx, arguments.small, {.timing = {.runs = arguments.small ? 1 : 21, .budget_seconds = 0.1}}, show};
  demo_histogram(stage);
  demo_spmv(stage);
  demo_dense(stage);
  demo_tsp(stage);

  if (as_json) {
    streams.out << json{{"backend", name(ctx.backend())}, {"device", ctx.description()}, {"tables", tables}} << '\n';
  }
  if (!all_agree) throw error("the strategies disagree");
}

}  // namespace heddle::cli
