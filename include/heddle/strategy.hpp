// A workload's table of strategies, which tests, benchmarks and the command loop over.
#pragma once

#include <string_view>

#include <heddle/error.hpp>

namespace heddle {

template <class Strategy>
struct strategy_info {
  Strategy id;
  std::string_view name;
  std::string_view summary;
  bool reproducible = true;  ///< Whether it gives the same bits on every run.
};

/// Specialised, as an array of `strategy_info`, beside each enumeration of strategies.
template <class Strategy>
inline constexpr auto strategies = nullptr;

template <class Strategy>
  requires requires { strategies<Strategy>.size(); }
std::string_view name(Strategy strategy) {
  for (const auto& entry : strategies<Strategy>) {
    if (entry.id == strategy) return entry.name;
  }
  throw argument_error("no strategy has the number ", static_cast<int>(strategy));
}

}  // namespace heddle
