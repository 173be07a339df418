// Two automata that together match as backtracking would, at a fixed cost a character.
//
// The backward one knows, for every place in the program, the first choice there from which a match
// can still finish. The forward one takes that choice, so it never has to go back.
#pragma once

#include <cstdint>
#include <vector>

#include "text/regex/program.h"

namespace otro::text::regex {

// Transitions for lookup::Automaton. Symbol 0 leaves the state as it is.
struct Bimachine {
  explicit Bimachine(const Program& program);

  // Its symbols are 1 + the class. State 0 is the end of a piece.
  std::vector<std::vector<uint8_t>> backward;
  // Its symbols are 1 + the backward state. State 0 is outside a match; the spare bit starts one.
  std::vector<std::vector<uint8_t>> forward;
  bool can_match = false;
};

}  // namespace otro::text::regex
