#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <unordered_map>

#include "audit/common/lockstep.h"
#include "audit/common/symbols.h"
#include "audit/common/x86.h"

namespace otro::audit {

// Runs a process one instruction at a time, and works out the addresses that each one touches.
class Stepper {
 public:
  using Code = std::unordered_map<uint64_t, Instruction>;

  // `code` caches decoding for processes that have the same layout.
  Stepper(pid_t process, Code& code);

  void run_to_mark();
  // Returns false, and lets the process go, at the next mark.
  bool step(Lockstep& lockstep, const Symbols& symbols);

 private:
  int resume(int request);
  const Instruction& current();
  uint64_t value_of(ZydisRegister name) const;
  std::vector<uint8_t> bytes_of(ZydisRegister vector_or_mask) const;
  void report(const Instruction& instruction, const ZydisDecodedOperand& operand,
              Lockstep& lockstep) const;
  void run_past(const Instruction& instruction);

  pid_t process_;
  Code& code_;
  user_regs_struct registers_{};
};

}  // namespace otro::audit
