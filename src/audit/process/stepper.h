#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <unordered_map>

#include "audit/common/lockstep.h"
#include "audit/common/symbols.h"
#include "audit/common/x86.h"

namespace otro::audit {

// Attaches to a process, which keeps running.
void seize(pid_t process);

// Steps through a seized process, and works out the addresses that each instruction touches.
//
// A debug trap costs 30 us in a virtual machine. So one step runs to a breakpoint, past all the
// instructions whose addresses follow from the registers at its start.
class Stepper {
 public:
  using Code = std::unordered_map<uint64_t, Instruction>;

  // `code` caches decoding for processes that have the same layout.
  Stepper(pid_t process, Code& code) : process_(process), code_(code) {}

  void run_to_mark();
  // Returns false at a mark. A system call is a step of its own.
  bool step(Lockstep& lockstep, const Symbols& symbols);

  // Call this after the process has run in some other way.
  void read_registers();
  const user_regs_struct& registers() const { return registers_; }
  bool is_at_system_call() { return instruction_at(registers_.rip).is(ZYDIS_CATEGORY_SYSCALL); }

 private:
  int resume(int request);
  int run_to(std::vector<uint64_t> stops);
  const Instruction& instruction_at(uint64_t address);
  uint64_t value_of(ZydisRegister name) const;
  std::vector<uint8_t> bytes_of(ZydisRegister vector_or_mask) const;
  uint64_t address_of(const Instruction& instruction, const ZydisDecodedOperand& operand) const;
  void report(const Instruction& instruction, const ZydisDecodedOperand& operand,
              Lockstep& lockstep) const;
  std::vector<uint64_t> successors(const Instruction& instruction) const;

  pid_t process_;
  Code& code_;
  user_regs_struct registers_{};
  uint64_t next_ = 0;  // The address after the instruction in hand.
};

}  // namespace otro::audit
