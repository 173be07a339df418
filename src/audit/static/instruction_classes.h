#pragma once

#include "audit/common/x86.h"

namespace otro::audit {

// Whether its operands and flags, as Zydis lists them, are all that it does.
bool is_understood(const Instruction& instruction);
// Whether its time depends on its operands.
bool divides(const Instruction& instruction);
// Whether its result is the same whatever its registers hold, as in `xor eax, eax`.
bool ignores_inputs(const Instruction& instruction);

}  // namespace otro::audit
