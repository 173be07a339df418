// Temporary files hold the prompts, so a signal to end waits until they are removed.
#pragma once

#include <array>
#include <csignal>

namespace otro::audit {

// Holds back the first such signal, and raises it when destroyed. A second ends the process at
// once.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static void throw_if_pending();

 private:
  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace otro::audit
