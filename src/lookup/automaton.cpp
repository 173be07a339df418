#include "lookup/automaton.h"

#include <algorithm>

namespace otro::lookup {

Automaton::Automaton(const std::vector<std::vector<uint8_t>>& transitions)
    : states_(static_cast<uint8_t>(transitions[0].size())) {
  std::vector<uint32_t> entries(transitions.size() << state_bits());
  for (size_t symbol = 0; symbol < transitions.size(); ++symbol) {
    std::ranges::copy(transitions[symbol], &entries[symbol << state_bits()]);
  }
  table_ = ct::Table(entries);
}

void Automaton::run(ct::Word* first, ptrdiff_t direction, size_t count) const {
  ct::Buffer<RunAutomaton::Scratch> scratch(1);
  ct::run(
      RunAutomaton{table_.view(), states_, state_bits(), scratch.data(), first, direction, count});
}

void Automaton::run_forward(ct::Words& symbols) const { run(symbols.data(), 1, symbols.size()); }

void Automaton::run_backward(ct::Words& symbols) const {
  run(symbols.data() + symbols.size() - 1, -1, symbols.size());
}

}  // namespace otro::lookup
