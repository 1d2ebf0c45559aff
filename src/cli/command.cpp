#include "cli/command.hpp"

#include <cmath>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string to_text(const json& value) {
  // JSON has no NaN or infinity.
  if (value.is_number_float()) return std::isnan(value.get<double>()) ? "nan" : fmt::format("{}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

context common_options::make_context(bool gpu_pays) const {
  const bool on_gpu = backend == "cuda" || (backend == "auto" && (compare || gpu_pays) && cuda_available());
  return on_gpu ? context::cuda() : context::cpu();
}

void common_options::protect(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    std::error_code either_is_missing;
    if (std::filesystem::equivalent(input, output, either_is_missing)) {
      throw io::file_error(output, "the output would overwrite this input");
    }
  }
}

staged_array::staged_array(const context& ctx, any_span host)
    : copy_(ctx, ctx.backend() == backend::cpu ? 0 : host.size_bytes()), view_(host) {
  if (ctx.backend() == backend::cpu) return;
  copy_.copy_from({static_cast<const std::byte*>(host.data()), host.size_bytes()});
  view_ = {copy_.data(), host.size(), host.type()};
}

void require_room(const context& ctx, double bytes, const std::string& what) {
  if (const std::size_t free = ctx.available_memory(); bytes > static_cast<double>(free)) {
    throw out_of_memory(fmt::format("{} needs {:.0f} bytes, but {} are free", what, bytes, free));
  }
}

report::report(const common_options& options, const context& ctx) : as_json_(options.json) {
  add("backend", name(ctx.backend()));
  add("device", ctx.description());
}

void report::add(const std::string& key, json value) {
  fields_[key] = std::move(value);
}

void report::add_comparison(comparison outcome, std::string_view automatic_choice) {
  add("automatic_picks", automatic_choice);
  comparison_ = std::move(outcome);
}

void report::print(std::ostream& out) const {
  if (as_json_) {
    json object = fields_;
    if (comparison_) add_to_json(object, *comparison_);
    out << object.dump() << '\n';
  } else {
    for (const auto& [key, value] : fields_.items()) {
      std::string label = key;
      std::ranges::replace(label, '_', ' ');
      out << fmt::format("{:<20}{}\n", label, to_text(value));
    }
    if (comparison_) out << '\n' << tabulate(*comparison_);
  }
  if (!is_sound()) throw error("the strategies disagree");
}

void add_to_json(json& object, const comparison& outcome) {
  object["strategies"] = json::array();
  object["skipped"] = json::array();
  for (const auto& [name, microseconds, agrees] : outcome.results) {
    object["strategies"].push_back({{"name", name}, {"microseconds", microseconds}, {"agrees", agrees}});
  }
  for (const auto& skip : outcome.skipped) object["skipped"].push_back(skip.name);
}

}  // namespace heddle::cli
