// What the subcommands share: their common options, and how they report.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <heddle/buffer.hpp>
#include <heddle/compare.hpp>
#include <heddle/context.hpp>
#include <heddle/strategy.hpp>

#include "io/file.hpp"

namespace heddle::cli {

using json = nlohmann::ordered_json;

struct usage_error : error {
  using error::error;
};

struct console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

struct common_options {
  std::string backend = "auto";
  std::string strategy = "automatic";
  bool compare = false;
  bool json = false;
  std::string output;

  /// `auto` takes the GPU to compare strategies, or if `gpu_pays`: if the job repays starting it and copying to it.
  context make_context(bool gpu_pays) const;

  /// The parser has checked the name against all of the subcommand's tables. `job` says which one this is.
  template <class Strategy>
  Strategy strategy_as(std::string_view job = "this job") const {
    std::string names;
    for (const auto& entry : strategies<Strategy>) {
      if (entry.name == strategy) return entry.id;
      names.append(names.empty() ? "" : ", ").append(entry.name);
    }
    throw usage_error("--strategy ", strategy, " does not serve ", job, ", whose strategies are ", names);
  }

  /// Refuses an output that would overwrite one of `inputs`.
  void protect(const std::vector<std::string>& inputs) const;
};

/// Host data where a context can reach it: in place on the CPU, copied to a GPU.
class staged_array {
 public:
  staged_array(const context& ctx, any_span host);

  any_span view() const { return view_; }

  template <class T>
  span<const T> as() const {
    return view_.as<T>();
  }

 private:
  buffer<std::byte> copy_;
  any_span view_;
};

/// A result where the host can read it: in place on the CPU, unless a comparison is going to overwrite it.
template <class T>
class fetched_array {
 public:
  fetched_array(const common_options& options, const context& ctx, const buffer<T>& result) : source_(result) {
    if (options.compare || ctx.backend() != backend::cpu) copy_ = result.to_vector();
  }

  span<const T> view() const { return copy_ ? as_span(*copy_) : as_span(source_); }

 private:
  const buffer<T>& source_;
  std::optional<std::vector<T>> copy_;
};

/// Linux would grant the memory, and kill the process for using it. `what` names the result and its shape.
void require_room(const context& ctx, double bytes, const std::string& what);

/// A subcommand's result, printed as labelled lines or as one JSON object.
class report {
 public:
  report(const common_options& options, const context& ctx);

  /// `key` has underscores, which the text form turns into spaces.
  void add(const std::string& key, json value);

  void add_comparison(comparison outcome, std::string_view automatic_choice);

  /// Throws, after printing, if the compared strategies disagree.
  void print(std::ostream& out) const;

  /// Whether the result may be trusted and saved.
  bool is_sound() const { return !comparison_ || comparison_->all_agree(); }

 private:
  bool as_json_;
  json fields_;
  std::optional<comparison> comparison_;
};

/// Contenders whose time on a large input is first estimated from its start. `run` takes a strategy and a size.
template <class Strategy, class Run>
std::vector<contender> piloted_contenders(const context& ctx, std::size_t size, std::size_t pilot_size, Run run) {
  auto all = contenders_for<Strategy>([=](Strategy strategy) { run(strategy, size); });
  if (size < 16 * pilot_size) return all;
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].estimate_seconds = [=] {
      const double pilot = median_microseconds(ctx, [&] { run(strategies<Strategy>[i].id, pilot_size); }, {.runs = 1});
      return 1e-6 * pilot * static_cast<double>(size) / static_cast<double>(pilot_size);
    };
  }
  return all;
}

/// Sets `strategies` and `skipped`.
void add_to_json(json& object, const comparison& outcome);

}  // namespace heddle::cli
