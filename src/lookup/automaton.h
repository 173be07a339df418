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
  // transitions[symbol][state], for up to 256 symbols. Symbol 0 must keep every state.
  explicit Automaton(const std::vector<std::vector<uint8_t>>& transitions);

  // Each replaces every symbol by the transition taken there.
  void run_forward(ct::Words& symbols) const;
  void run_backward(ct::Words& symbols) const;

  void fields(auto& archive) { archive(table_, targets_, states_, most_targets_); }
  bool is_sound() const {
    return table_.planes == 1 && targets_.planes == 1 && states_ >= 1 && states_ <= kMaxStates &&
           most_targets_ <= states_;
  }

 private:
  int state_bits() const { return std::bit_width(states_ - 1U); }
  void run(ct::Word* first, ptrdiff_t direction, size_t count) const;

  ct::Table table_;    // At symbol << state_bits() | state.
  ct::Table targets_;  // The states that each symbol can lead to, laid out likewise.
  uint8_t states_ = 1;
  uint8_t most_targets_ = 1;
};

struct RunAutomaton {
  static constexpr size_t kMostSteps = 128;
  using Lanes = ct::Byte[ct::kVectorBytes];
  static constexpr size_t kGuessStep = 3;
  struct Step {
    Lanes symbols;
    Lanes kept_bits;
  };
  struct Start {
    Lanes last_symbols;  // Before each lane, the last that could change the state.
    Lanes states;
  };
  struct Guess {
    Lanes starts;
    Lanes ends;
  };

  ct::TableView table;
  ct::TableView targets;
  int state_bits;
  Step* steps;  // A multiple of 16.
  Guess* guesses;
  size_t guess_count;  // A multiple of kGuessStep.
  Start* start;
  ct::Word* first;
  ptrdiff_t direction;
  size_t count;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
