#include "text/regex/bimachine.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/fail.h"
#include "lookup/automaton.h"

namespace otro::text::regex {
namespace {

using lookup::Automaton;
using StepKind = Program::Step::Kind;

// A place is where the program stands between two characters; place 0 is its start. A move is the
// place after this character, or one of these.
constexpr uint8_t kAccept = 0xFE;
constexpr uint8_t kDeadEnd = 0xFF;
using Moves = std::vector<uint8_t>;  // By place.

template <class T>
uint8_t index_or_add(std::vector<T>& items, const T& item, size_t limit) {
  const auto index = static_cast<size_t>(std::ranges::find(items, item) - items.begin());
  if (index == items.size()) items.push_back(item);
  if (index >= limit) refuse("a regex that needs over ", Automaton::kMaxStates, " states");
  return static_cast<uint8_t>(index);
}

class MoveFinder {
 public:
  explicit MoveFinder(const Program& program)
      : program_(program), places_{program.start}, place_after_(program.steps.size()) {
    for (size_t i = 0; i < program.steps.size(); ++i) {
      if (program.steps[i].kind != StepKind::kConsume) continue;
      place_after_[i] = index_or_add(places_, program.steps[i].next, Automaton::kMaxStates - 1);
    }
  }

  Moves at_end() { return before(Program::kEndOfPiece, Moves(places_.size(), kDeadEnd)); }

  // The moves at a character of this class, given those at the one after it.
  Moves before(size_t character_class, const Moves& later) {
    known_.assign(program_.steps.size(), std::nullopt);
    Moves moves;
    for (const size_t step : places_) moves.push_back(move_from(step, character_class, later));
    return moves;
  }

 private:
  uint8_t move_from(size_t index, size_t character_class, const Moves& later) {
    if (const auto known = known_[index]) return *known;
    const Program::Step& step = program_.steps[index];
    uint8_t move = kDeadEnd;
    if (step.kind == StepKind::kAccept) {
      move = kAccept;
    } else if (step.kind == StepKind::kFork) {
      move = move_from(step.next, character_class, later);
      if (move == kDeadEnd) move = move_from(step.otherwise, character_class, later);
    } else if (program_.admits(step, character_class)) {
      if (step.kind == StepKind::kLookahead) {
        move = move_from(step.next, character_class, later);
      } else if (later[place_after_[index]] != kDeadEnd) {
        move = place_after_[index];
      }
    }
    known_[index] = move;
    return move;
  }

  const Program& program_;
  std::vector<size_t> places_;
  std::vector<uint8_t> place_after_;
  std::vector<std::optional<uint8_t>> known_;
};

std::vector<uint8_t> unchanged(size_t states) {
  std::vector<uint8_t> row(states);
  std::ranges::iota(row, 0);
  return row;
}

// Forward state 1 + p stands at place p.
std::vector<uint8_t> forward_row(const Moves& moves) {
  const uint8_t afresh = moves[0] < kAccept ? (moves[0] + 1) | Automaton::kSpareBit : 0;
  std::vector<uint8_t> row = {afresh};
  for (const uint8_t move : moves) row.push_back(move < kAccept ? move + 1 : afresh);
  return row;
}

}  // namespace

Bimachine::Bimachine(const Program& program) : backward(program.classes + 1) {
  MoveFinder finder(program);
  std::vector<Moves> states = {finder.at_end()};
  for (size_t state = 0; state < states.size(); ++state) {
    for (size_t character_class = 0; character_class < program.classes; ++character_class) {
      const Moves moves = finder.before(character_class, states[state]);
      backward[character_class + 1].push_back(index_or_add(states, moves, Automaton::kMaxStates));
    }
  }
  backward[0] = unchanged(states.size());
  forward = {unchanged(states[0].size() + 1)};
  for (const Moves& moves : states) {
    forward.push_back(forward_row(moves));
    can_match |= moves[0] < kAccept;
  }
}

}  // namespace otro::text::regex
