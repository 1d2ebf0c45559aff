#include "io/tsplib.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <optional>

#include "io/text.hpp"
#include "io/tsplib_distances.hpp"

namespace heddle::io {
namespace {

constexpr std::size_t max_dimension = std::size_t{1} << 30;

template <class Table>
auto find_named(const Table& table, std::string_view name) -> const typename Table::value_type* {
  const auto found =
      std::ranges::find_if(table, [&](const auto& entry) { return equal_in_any_case(entry.name, name); });
  return found == table.end() ? nullptr : &*found;
}

struct node {
  std::size_t number;
  point place;
  std::size_t dimensions;
  std::size_t line;
};

/// Keywords may come in any order, so the file is first taken apart and only then checked as a whole.
class tsplib_parser {
 public:
  explicit tsplib_parser(line_reader lines) : file_(lines.file()), lines_(lines) {
    while (const auto line = lines_.next()) {
      std::string_view rest = trimmed(*line);
      if (rest.empty()) continue;
      const bool is_text = std::isalpha(static_cast<unsigned char>(rest.front())) != 0;
      if (std::string_view copy = rest;
          section_ != section::none && (!is_text || parse_number<double>(take_word(copy)))) {
        read_data(rest);
      } else if (!read_keyword(rest)) {
        break;
      }
    }
  }

  cities finish() {
    if (!dimension_) throw file_error(file_, "it has no DIMENSION, so it is no TSPLIB instance");
    if (type_ == nullptr && !is_explicit_) throw file_error(file_, "it has no EDGE_WEIGHT_TYPE");
    cities result{name_, *dimension_, {}, {}};
    if (is_explicit_) {
      result.distance = listed_distance();
      if (!nodes_.empty()) result.places = places_of(nodes_, "NODE_COORD_SECTION", nodes_.front().dimensions);
    } else {
      result.places = places_of(nodes_, "NODE_COORD_SECTION", type_->dimensions);
      result.distance = [points = result.places, formula = type_->distance](std::size_t from, std::size_t to) {
        return formula(points[from], points[to]);
      };
      if (type_->name == "GEO") {
        for (point& place : result.places) place = {geo_degrees(place[1]), geo_degrees(place[0]), 0};
      }
    }
    if (!display_.empty()) result.places = places_of(display_, "DISPLAY_DATA_SECTION", 2);
    return result;
  }

 private:
  enum class section : std::uint8_t { none, nodes, weights, display, ignored };

  /// Returns false at EOF.
  bool read_keyword(std::string_view line) {
    const std::string_view typed = line.substr(0, line.find_first_of(" \t:"));
    line = trimmed(line.substr(typed.size()));
    const std::string keyword = lower_case(typed);
    const bool has_colon = line.starts_with(':');
    if (has_colon) line = trimmed(line.substr(1));
    if (keyword == "eof") return false;

    if (keyword.ends_with("_section")) {
      static const std::map<std::string, section> sections{{"node_coord_section", section::nodes},
                                                           {"edge_weight_section", section::weights},
                                                           {"display_data_section", section::display},
                                                           {"tour_section", section::ignored}};
      if (!sections.contains(keyword)) throw lines_.fault("there is no support for ", in_quotes(typed));
      section_ = sections.at(keyword);
      if (section_ == section::nodes) {
        constexpr std::size_t usual_line_bytes = 16;  // DIMENSION alone may ask for any amount of memory
        nodes_.reserve(std::min(dimension_.value_or(0), lines_.unread().size() / usual_line_bytes));
      }
      if (!line.empty()) read_data(line);
      return true;
    }
    // Other text is a title or a comment above the data, but among the data it would hide a fault.
    if (!read_setting(keyword, line) && !has_colon && section_ != section::none) {
      throw lines_.fault(in_quotes(typed), " is neither a number nor a keyword");
    }
    section_ = section::none;
    return true;
  }

  bool read_setting(const std::string& keyword, std::string_view value) {
    if (keyword == "name") {
      name_ = value;
      return true;
    }
    const std::string_view typed = take_word(value);
    const std::string word = lower_case(typed);
    const auto unsupported = [&](const char* what) {
      return lines_.fault("there is no support for the ", what, " ", in_quotes(typed));
    };
    if (keyword == "type") {
      if (word != "tsp" && word != "atsp") throw unsupported("TYPE");
    } else if (keyword == "dimension") {
      dimension_line_ = lines_.number();
      dimension_ = parse_number<std::size_t>(word);
      if (!dimension_ || *dimension_ < 1 || *dimension_ > max_dimension) {
        throw lines_.fault("DIMENSION is ", in_quotes(typed), ", not a whole number from 1 to ", max_dimension);
      }
    } else if (keyword == "edge_weight_type") {
      is_explicit_ = word == "explicit";
      type_ = find_named(weight_types(), word);
      if (type_ == nullptr && !is_explicit_) throw unsupported("EDGE_WEIGHT_TYPE");
    } else if (keyword == "edge_weight_format") {
      format_ = find_named(weight_formats(), word);
      if (format_ == nullptr && word != "function") throw unsupported("EDGE_WEIGHT_FORMAT");
    } else {
      return false;
    }
    return true;
  }

  double number_in(std::string_view word) const {
    const auto value = parse_number<double>(word);
    if (!value || std::isnan(*value)) throw lines_.fault(in_quotes(word), " is not a number");
    return *value;
  }

  void read_data(std::string_view line) {
    if (section_ == section::weights) {
      while (!line.empty()) weights_.push_back(number_in(take_word(line)));
    } else if (section_ != section::ignored) {
      const std::string_view label = take_word(line);
      const auto number = parse_number<std::size_t>(label);
      if (!number) throw lines_.fault(in_quotes(label), " is not a city's number");
      node next{*number, {}, 0, lines_.number()};
      for (; !line.empty() && next.dimensions < next.place.size(); ++next.dimensions) {
        next.place[next.dimensions] = number_in(take_word(line));
        if (std::isinf(next.place[next.dimensions])) throw lines_.fault("a coordinate is infinite");
      }
      if (!line.empty()) throw lines_.fault("a city has more than 3 coordinates");
      (section_ == section::nodes ? nodes_ : display_).push_back(next);
    }
  }

  template <class... Parts>
  file_error dimension_fault(const Parts&... parts) const {
    return file_error(file_, "line ", dimension_line_, ": DIMENSION is ", dimension_.value_or(0), parts...);
  }

  /// By the cities' numbers, which start at 1, or in some files at 0.
  std::vector<point> places_of(std::vector<node>& nodes, const char* title, std::size_t dimensions) const {
    if (nodes.size() != dimension_) {
      throw dimension_fault(", but ", title, " lists ", nodes.size(), " cities");
    }
    const auto order = [](const node& next) { return std::pair(next.number, next.line); };
    if (!std::ranges::is_sorted(nodes, {}, order)) std::ranges::sort(nodes, {}, order);
    std::vector<point> places;
    places.reserve(nodes.size());
    for (const node& next : nodes) {
      const auto fault = [&](const auto&... parts) {
        return file_error(file_, "line ", next.line, ": city ", next.number, parts...);
      };
      if (next.dimensions != dimensions) throw fault(" has ", next.dimensions, " coordinates, not ", dimensions);
      if (next.number != places.size() + std::min<std::size_t>(nodes.front().number, 1)) {
        throw fault(" is listed twice, or a lower number is missing");
      }
      places.push_back(next.place);
    }
    return places;
  }

  std::function<double(std::size_t, std::size_t)> listed_distance() {
    const std::size_t count = dimension_.value_or(0);
    if (format_ == nullptr)
      throw file_error(file_, "its weights are EXPLICIT, but no EDGE_WEIGHT_FORMAT gives their layout");
    if (weights_.size() != format_->weights_for(count)) {
      throw dimension_fault(", so ", format_->name, " has ", format_->weights_for(count),
                            " weights, but EDGE_WEIGHT_SECTION lists ", weights_.size());
    }
    return [weights = std::move(weights_), format = format_, count](std::size_t from, std::size_t to) {
      return from == to ? 0 : weights[format->place_of(from, to, count)];
    };
  }

  const path& file_;
  line_reader lines_;
  section section_ = section::none;
  std::string name_;
  std::optional<std::size_t> dimension_;
  std::size_t dimension_line_ = 0;
  bool is_explicit_ = false;
  const weight_type* type_ = nullptr;
  const weight_format* format_ = nullptr;
  std::vector<node> nodes_;
  std::vector<node> display_;
  std::vector<double> weights_;
};

}  // namespace

cities read_tsplib(const path& file) {
  return tsplib_parser(text_file(file).lines()).finish();
}

}  // namespace heddle::io
