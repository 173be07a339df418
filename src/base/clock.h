#pragma once

#include <ctime>

namespace otro {

inline double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t clock = CLOCK_MONOTONIC)
      : clock_(clock), start_(seconds_on(clock)) {}
  double seconds() const { return seconds_on(clock_) - start_; }

 private:
  clockid_t clock_;
  double start_;
};

}  // namespace otro
