#pragma once

#include <sys/user.h>

#include <random>

#include "audit/process/child.h"

namespace otro::audit {

// Another program under ptrace. So that its runs are alike, it has fixed addresses and random
// bytes, and a clock that ticks only when it is read.
class Launch {
 public:
  // Runs it at full speed until it has opened `input`.
  Launch(const Context& context, const std::vector<std::string>& words, const std::string& input);

  pid_t id() const { return child_.id(); }
  // Runs it to the end of its next system call.
  user_regs_struct pass_system_call();
  // Whether it has no other thread and no child.
  bool is_alone() const;

 private:
  int wait() const;
  void remove_noise(const user_regs_struct& call);

  const Context& context_;
  Child child_;
  std::mt19937 fixed_bytes_;
  long milliseconds_ = 0;
};

}  // namespace otro::audit
