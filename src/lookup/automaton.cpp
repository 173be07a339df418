#include "lookup/automaton.h"

#include <algorithm>
#include <set>

namespace otro::lookup {

Automaton::Automaton(const std::vector<std::vector<uint8_t>>& transitions)
    : states_(static_cast<uint8_t>(transitions[0].size())) {
  std::vector<uint32_t> entries(transitions.size() << state_bits());
  std::vector<uint32_t> targets(entries.size());
  for (size_t symbol = 0; symbol < transitions.size(); ++symbol) {
    std::ranges::copy(transitions[symbol], &entries[symbol << state_bits()]);
    if (symbol == 0) continue;  // It counts only as a restart, which leads to state 0.
    std::set<uint32_t> reached;
    for (const uint8_t transition : transitions[symbol]) reached.insert(transition & kStateMask);
    std::ranges::copy(reached, &targets[symbol << state_bits()]);
    most_targets_ = std::max<uint8_t>(most_targets_, reached.size());
  }
  table_ = ct::Table(entries);
  targets_ = ct::Table(targets);
}

void Automaton::run(ct::Word* first, ptrdiff_t direction, size_t count) const {
  using Kernel = RunAutomaton;
  const size_t steps_a_lane = divide_up(count, ct::vector_bytes(ct::active_isa()));
  ct::Buffer<Kernel::Step> steps(std::min(round_up(steps_a_lane, 16), Kernel::kMostSteps));
  ct::Buffer<Kernel::Guess> guesses(round_up(most_targets_, Kernel::kGuessStep));
  ct::Buffer<Kernel::Start> start(1);
  ct::run(Kernel{table_.view(), targets_.view(), state_bits(), steps.data(), guesses.data(),
                 guesses.size(), start.data(), first, direction, count});
}

void Automaton::run_forward(ct::Words& symbols) const { run(symbols.data(), 1, symbols.size()); }

void Automaton::run_backward(ct::Words& symbols) const {
  run(symbols.data() + symbols.size() - 1, -1, symbols.size());
}

}  // namespace otro::lookup
