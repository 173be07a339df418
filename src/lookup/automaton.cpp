#include "lookup/automaton.h"

#include <algorithm>
#include <bit>

namespace otro::lookup {

Automaton::Automaton(const std::vector<std::vector<uint8_t>>& transitions)
    : state_bits_(static_cast<uint8_t>(std::bit_width(transitions[0].size() - 1))) {
  std::vector<uint32_t> entries(transitions.size() << state_bits_);
  for (size_t symbol = 0; symbol < transitions.size(); ++symbol) {
    std::ranges::copy(transitions[symbol], &entries[symbol << state_bits_]);
  }
  table_ = ct::Table(entries);
}

void Automaton::run_forward(ct::Words& symbols) const {
  ct::run(RunAutomaton{table_.view(), state_bits_, symbols.data(), 1, symbols.size()});
}

void Automaton::run_backward(ct::Words& symbols) const {
  ct::Word* last = symbols.data() + symbols.size() - 1;
  ct::run(RunAutomaton{table_.view(), state_bits_, last, -1, symbols.size()});
}

}  // namespace otro::lookup
