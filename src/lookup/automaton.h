#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "ct/table.h"

namespace otro::lookup {

// A finite automaton over secret symbols, at a fixed cost a step. State 0 is the start.
//
// Each transition is a byte: the next state, and one spare bit for the automaton's own use.
class Automaton {
 public:
  static constexpr uint32_t kMaxStates = 128;
  static constexpr uint32_t kStateMask = kMaxStates - 1;
  static constexpr uint32_t kSpareBit = kMaxStates;
  // Set on a symbol, takes that step from state 0.
  static constexpr uint32_t kRestart = 1 << 8;

  Automaton() = default;
  // transitions[symbol][state], for up to 256 symbols.
  explicit Automaton(const std::vector<std::vector<uint8_t>>& transitions);

  // Each replaces every symbol by the transition taken there.
  void run_forward(ct::Words& symbols) const;
  void run_backward(ct::Words& symbols) const;

  void fields(auto& archive) { archive(table_, states_); }
  bool is_sound() const { return table_.planes == 1 && states_ >= 1 && states_ <= kMaxStates; }

 private:
  int state_bits() const { return std::bit_width(states_ - 1U); }
  void run(ct::Word* first, ptrdiff_t direction, size_t count) const;

  ct::Table table_;  // At symbol << state_bits() | state.
  uint8_t states_ = 1;
};

struct RunAutomaton {
  static constexpr size_t kMostSteps = 128;
  using Lanes = ct::Byte[ct::kVectorBytes];
  struct Scratch {
    Lanes symbols[kMostSteps];
    Lanes kept_bits[kMostSteps];
    Lanes ends[Automaton::kMaxStates];
    Lanes starts;
  };

  ct::TableView table;
  size_t states;
  int state_bits;
  Scratch* scratch;
  ct::Word* first;
  ptrdiff_t direction;
  size_t count;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
