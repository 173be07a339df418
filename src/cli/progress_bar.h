#pragma once

#include <unistd.h>

#include <iostream>
#include <string>

namespace otro::cli {

// Draws on a terminal only, and clears its line when it ends.
class ProgressBar {
 public:
  explicit ProgressBar(const char* activity = "downloading") : activity_(activity) {}
  ~ProgressBar() {
    if (drawn_) std::cerr << "\r\033[K";
  }

  void operator()(size_t done, size_t total) {
    constexpr size_t kWidth = 30;
    if (isatty(STDERR_FILENO) == 0) return;
    const size_t filled = total < done ? 0 : kWidth * done / total;
    std::cerr << "\rotro: " << activity_ << " [" << std::string(filled, '#')
              << std::string(kWidth - filled, ' ') << "] " << done / 1024 << " KiB\033[K";
    drawn_ = true;
  }

 private:
  const char* activity_;
  bool drawn_ = false;
};

}  // namespace otro::cli
