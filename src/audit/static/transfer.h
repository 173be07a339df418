#pragma once

#include <set>

#include "audit/static/image.h"
#include "audit/static/state.h"

namespace otro::audit {

// By the address of the instruction.
struct Complaints {
  std::set<std::pair<uint64_t, std::string>> leaks;  // With the kind.
  std::map<uint64_t, std::string> doubts;
};

// Applies one instruction to `state`, and notes any use of a secret that the host could see.
void apply(const Instruction& instruction, uint64_t address, const Image& image, State& state,
           Complaints& complaints);

}  // namespace otro::audit
