#include "audit/common/interruption.h"

#include <atomic>

#include "base/fail.h"

namespace otro::audit {
namespace {

std::atomic<int> pending_signal = 0;

}  // namespace

Interruption::Interruption() {
  struct sigaction hold{};
  hold.sa_handler = [](int signal) { pending_signal = signal; };
  hold.sa_flags = SA_RESETHAND | SA_RESTART;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &before_[i]);
    if (before_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &hold, nullptr);
  }
}

Interruption::~Interruption() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
  if (pending_signal != 0) raise(pending_signal);
}

void Interruption::throw_if_pending() {
  if (pending_signal != 0) fail("it was interrupted");
}

}  // namespace otro::audit
