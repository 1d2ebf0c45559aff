#include <algorithm>
#include <iomanip>
#include <limits>
#include <sstream>

#include <heddle/compare.hpp>

namespace heddle {
namespace {

using row = std::vector<std::string>;

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

/// The first column is set flush left, and the others flush right.
std::string align(const std::vector<row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const row& cells : rows) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const row& cells : rows) {
    text += cells[0] + std::string(widths[0] - cells[0].size(), ' ');
    for (std::size_t i = 1; i < cells.size(); ++i) text += std::string(2 + widths[i] - cells[i].size(), ' ') + cells[i];
    text += '\n';
  }
  return text;
}

}  // namespace

std::string tabulate(const comparison& outcome) {
  double best = std::numeric_limits<double>::infinity();
  for (const auto& result : outcome.results) {
    if (result.agrees) best = std::min(best, result.microseconds);
  }
  std::vector<row> rows{{"strategy", "microseconds", "ratio to best", "agrees"}};
  for (const auto& [name, microseconds, agrees] : outcome.results) {
    rows.push_back({name, fixed(microseconds, 1), agrees ? fixed(microseconds / best, 2) : "-", agrees ? "yes" : "NO"});
  }
  std::string text = align(rows);
  for (const auto& skip : outcome.skipped) text += skip.name + " is skipped: " + skip.reason + '\n';
  return text;
}

std::string tabulate(const std::vector<std::string>& headings, const std::vector<comparison>& columns) {
  if (headings.size() != columns.size()) {
    throw argument_error("there are ", headings.size(), " headings for ", columns.size(), " columns");
  }
  std::vector<row> rows{{"microseconds"}};
  rows[0].insert(rows[0].end(), headings.begin(), headings.end());
  const auto row_of = [&](const std::string& name) -> row& {
    const auto found = std::find_if(rows.begin() + 1, rows.end(), [&](const row& cells) { return cells[0] == name; });
    if (found != rows.end()) return *found;
    rows.emplace_back(1 + columns.size(), "-").front() = name;
    return rows.back();
  };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const auto& [name, microseconds, agrees] : columns[i].results) {
      row_of(name)[1 + i] = agrees ? fixed(microseconds, 1) : "WRONG";
    }
    for (const auto& skip : columns[i].skipped) row_of(skip.name)[1 + i] = "skipped";
  }
  return align(rows);
}

}  // namespace heddle
