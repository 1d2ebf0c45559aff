// The command line's grammar. This is the only file that includes CLI11, which is slow to compile.
#include "cli/run.hpp"

#include <algorithm>
#include <cctype>
#include <functional>
#include <new>

#include <CLI/CLI.hpp>

#include <heddle/dense.hpp>
#include <heddle/histogram.hpp>
#include <heddle/spmv.hpp>
#include <heddle/tsp.hpp>

#include "cli/demo.hpp"
#include "cli/histogram.hpp"
#include "cli/matmul.hpp"
#include "cli/spmv.hpp"
#include "cli/tsp.hpp"

namespace heddle::cli {
namespace {

constexpr int usage_status = 2;
const std::string array_formats = ".npy, .csv, .png or .mtx";

/// Lets `--strategy Multi-Pass` stand for `multi_pass`.
std::string canonical_name(const std::string& typed) {
  std::string text = io::lower_case(typed);
  std::ranges::replace(text, '-', '_');
  return text;
}

void add_choice(CLI::App& command, const std::string& option, std::string& value,
                const std::vector<std::string>& choices, const std::string& help) {
  command.add_option(option, value, help)
      ->transform(canonical_name)
      ->check(CLI::IsMember(choices))
      ->capture_default_str();
}

template <class T>
CLI::Option* add_list(CLI::App& command, const std::string& option, std::vector<T>& values, const std::string& form,
                      const std::string& help) {
  return command.add_option(option, values, help)->delimiter(',')->allow_extra_args(false)->option_text(form);
}

void add_backend_and_json(CLI::App& command, common_options& options) {
  add_choice(command, "--backend", options.backend, {"auto", "cpu", "cuda"}, "Where to run");
  command.add_flag("--json", options.json, "Print one JSON object");
}

template <class... Strategies>
void add_common(CLI::App& command, common_options& options, const std::string& output_help) {
  add_backend_and_json(command, options);
  std::vector<std::string> names;
  const auto add_names = [&](const auto& table) {
    for (const auto& entry : table) {
      if (std::ranges::find(names, entry.name) == names.end()) names.emplace_back(entry.name);
    }
  };
  (add_names(strategies<Strategies>), ...);
  add_choice(command, "--strategy", options.strategy, names, "How to compute the result");
  command.add_flag("--compare", options.compare, "Time every strategy on this input and check that they agree");
  command.add_option("-o,--output", options.output, output_help)->type_name("FILE");
}

/// Gives `app` a subcommand that parses into an `Options` and then runs `action` on it.
template <class Options>
class subcommand {
 public:
  subcommand(CLI::App& app, const std::string& name, const std::string& help, const console& streams,
             void (*action)(const Options&, const console&))
      : parser(*app.add_subcommand(name, help)) {
    parser.callback([parsed = options, &streams, action] { action(*parsed, streams); });
  }

  std::shared_ptr<Options> options = std::make_shared<Options>();
  CLI::App& parser;
};

void add_demo(CLI::App& app, const console& streams) {
  const subcommand demo(app, "demo", "Run each workload's strategies head to head on generated data", streams,
                        run_demo);
  add_backend_and_json(demo.parser, demo.options->common);
  demo.parser.add_flag("--small", demo.options->small, "Use small inputs, to see at once that everything works");
}

void add_histogram(CLI::App& app, const console& streams) {
  const subcommand histogram(app, "histogram", "Count samples, or sum their weights, in one to four dimensions",
                             streams, run_histogram);
  auto& options = *histogram.options;
  histogram.parser.add_option("FILE", options.files, "A file per axis, or one table, in " + array_formats)
      ->required()
      ->expected(1, max_dimensions);
  add_list(histogram.parser, "--bins", options.bins, "N[,N...]",
           "Bins on each axis (default: one per integer, or 10 for floats)")
      ->check(CLI::Range(std::size_t{1}, max_bins));
  add_list(histogram.parser, "--range", options.ranges, "LO:HI[,LO:HI...]",
           "The range of each axis; samples outside it are dropped");
  add_list(histogram.parser, "--columns", options.columns, "NAME,...",
           "The table's column for each axis, by name or by number from 1");
  histogram.parser
      .add_option("--weights", options.weights, "Sum these instead of counting; with --columns, it may name a column")
      ->type_name("FILE");
  add_common<histogram_strategy, weighted_strategy>(histogram.parser, options.common,
                                                    "Write the bins to .npy or .csv, or a heat map to .png");
}

void add_spmv(CLI::App& app, const console& streams) {
  const subcommand spmv(app, "spmv", "Multiply a sparse matrix by a vector", streams, run_spmv);
  auto& options = *spmv.options;
  spmv.parser.add_option("MATRIX", options.matrix, "A Matrix Market file")->required();
  spmv.parser.add_option("X", options.x, "The vector, in " + array_formats + " (default: all ones)");
  spmv.parser.add_flag("--transpose", options.transpose, "Multiply by the transposed matrix");
  add_common<spmv_strategy>(spmv.parser, options.common, "Write the product to .npy or .csv");
}

void add_matmul(CLI::App& app, const console& streams) {
  const subcommand matmul(app, "matmul", "Multiply a dense matrix by a matrix or a vector", streams, run_matmul);
  auto& options = *matmul.options;
  matmul.parser.add_option("A", options.a, "A matrix or a vector, in " + array_formats)->required();
  matmul.parser.add_option("B", options.b, "Likewise")->required();
  matmul.parser.add_flag("--wrap", options.wrap, "Allow an integer product that may not fit in int64");
  add_common<matmul_strategy, matvec_strategy>(matmul.parser, options.common, "Write the product to .npy or .csv");
}

void add_tsp(CLI::App& app, const console& streams) {
  const subcommand tsp(app, "tsp", "Find the shortest tour of up to about 30 cities", streams, run_tsp);
  auto& options = *tsp.options;
  const auto is_city = CLI::Range(0, INT32_MAX).description("");
  tsp.parser.add_option("FILE", options.file, "A TSPLIB .tsp or .atsp file, or coordinates in .csv or .npy")
      ->required();
  tsp.parser.add_flag("--open", options.open, "Find a path that does not return");
  tsp.parser.add_option("--start", options.start, "The first city, counted from 0")->check(is_city)->type_name("I");
  tsp.parser.add_option("--end", options.end, "The last city of an open path, counted from 0")
      ->check(is_city)
      ->type_name("J");
  add_list(tsp.parser, "--columns", options.columns, "NAME,...",
           "The table's coordinates, by name or by number from 1");
  add_common<tsp_strategy>(tsp.parser, options.common, "Draw the tour in .svg, or write its order to .npy or .csv");
}

int complain(std::ostream& err, std::string message, int status) {
  // File names and contents end up in messages, and must not add lines or steer the terminal.
  std::ranges::replace_if(message, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  err << "heddle: " << message << '\n';
  return status;
}

}  // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err, bool err_is_terminal) {
  const console streams{out, err, err_is_terminal};
  CLI::App app("GPU workloads, each with several strategies to compare.", "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
  app.require_subcommand(0, 1);
  add_demo(app, streams);
  add_histogram(app, streams);
  add_spmv(app, streams);
  add_matmul(app, streams);
  add_tsp(app, streams);

  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) throw usage_error("name a subcommand");
    if (!out.flush()) throw error("cannot write to standard output");
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request, out, err);
  } catch (const CLI::ParseError& failure) {
    return complain(err, std::string(failure.what()) + " (see --help)", usage_status);
  } catch (const usage_error& failure) {
    return complain(err, std::string(failure.what()) + " (see --help)", usage_status);
  } catch (const std::bad_alloc&) {
    return complain(err, "out of host memory", 1);
  } catch (const std::exception& failure) {
    return complain(err, failure.what(), 1);
  }
}

}  // namespace heddle::cli
