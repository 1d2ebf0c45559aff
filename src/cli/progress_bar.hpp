#pragma once

#include <chrono>
#include <ostream>
#include <string>

#include <fmt/format.h>

namespace heddle::cli {

/// One line of a terminal, which appears only if the work is slow, and is wiped afterwards.
class progress_bar {
  using clock = std::chrono::steady_clock;

 public:
  explicit progress_bar(std::ostream& terminal, clock::duration interval = std::chrono::milliseconds(200))
      : terminal_(terminal), interval_(interval) {}
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() {
    if (drawn_ != start_) terminal_ << "\r\033[K" << std::flush;
  }

  /// `done` is above 0, and at most 1.
  void show(double done) {
    constexpr int width = 30;
    if (clock::now() - drawn_ < interval_) return;
    drawn_ = clock::now();
    const double left = std::chrono::duration<double>(drawn_ - start_).count() * (1 - done) / done;
    const auto [amount, unit] = left < 100    ? std::pair(left, "s")
                                : left < 6000 ? std::pair(left / 60, "min")
                                              : std::pair(left / 3600, "h");
    const std::string bar(static_cast<std::size_t>(done * width), '#');
    terminal_ << fmt::format("\r[{:<{}}] {:3.0f}%, {:.0f} {} left\033[K", bar, width, 100 * done, amount, unit)
              << std::flush;
  }

 private:
  std::ostream& terminal_;
  clock::duration interval_;
  clock::time_point start_ = clock::now();
  clock::time_point drawn_ = start_;
};

}  // namespace heddle::cli
