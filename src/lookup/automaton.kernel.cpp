// Each lane takes one stretch of the symbols. It first runs from every state that the symbol before
// it can lead to, which tells the next lane where to start; then it runs from its own start.

#include "lookup/automaton.h"

#include "ct/scan.h"

namespace otro::lookup {

using namespace ct;

namespace {

template <size_t kWays>
OTRO_INLINE void look_up(TableView table, int state_bits, V8 symbols, V8 kept_bits,
                         V8 (&states)[kWays][1]) {
  const V8 row_of_symbol = hn::ShiftRightSame(symbols, 7 - state_bits);
  const V8 first_column = hn::ShiftLeftSame(symbols, state_bits) & splat8(0x7F);
  V8 rows[kWays];
  V8 columns[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    rows[way] = row_of_symbol;
    columns[way] = first_column | (states[way][0] & kept_bits);
    states[way][0] = unpicked(columns[way]);
  }
  scan_rows(table, splat8(0), rows, columns, states);
}

template <size_t kWays>
OTRO_INLINE void take_step(const RunAutomaton& job, size_t step, V8 (&states)[kWays][1]) {
  look_up(job.table, job.state_bits, load(job.steps[step].symbols), load(job.steps[step].kept_bits),
          states);
}

OTRO_INLINE void run_from_guesses(const RunAutomaton& job, size_t steps) {
  constexpr size_t kWays = RunAutomaton::kGuessStep;
  for (size_t first = 0; first < job.guess_count; first += kWays) {
    V8 states[kWays][1];
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) states[way][0] = splat8(first + way);
    look_up(job.targets, job.state_bits, load(job.start->last_symbols),
            splat8((1 << job.state_bits) - 1), states);
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      store(states[way][0], job.guesses[first + way].starts);
    }
    for (size_t step = 0; step < steps; ++step) take_step(job, step, states);
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) store(states[way][0], job.guesses[first + way].ends);
  }
}

// After a symbol that the table lacks no guess fits, but then a restart follows, and any will do.
OTRO_INLINE Word end_of_lane(const RunAutomaton& job, size_t lane, Word start) {
  Word end = job.guesses[0].ends[lane];
  for (size_t i = 1; i < job.guess_count; ++i) {
    end = select(equal(job.guesses[i].starts[lane], start), job.guesses[i].ends[lane], end);
  }
  return end & Automaton::kStateMask;
}

// `state` is then the last, if `count` fills the last lane.
OTRO_INLINE void run_tile(const RunAutomaton& job, Word* first, size_t count, Word& state,
                          Word& last_symbol) {
  const size_t steps = HWY_MAX(RunAutomaton::kLeastSteps, (count + kLanes8 - 1) / kLanes8);
  const auto for_each_symbol = [&](auto visit) OTRO_INLINED {
    Word* at = first;
    for (size_t lane = 0; lane * steps < count; ++lane) {
      const size_t size = HWY_MIN(steps, count - lane * steps);
      for (size_t step = 0; step < size; ++step, at += job.direction) visit(*at, step, lane);
    }
  };
  for_each_symbol([&](Word symbol, size_t step, size_t lane) OTRO_INLINED {
    if (step == 0) job.start->last_symbols[lane] = low_byte(last_symbol);
    last_symbol = when(is_zero(symbol), last_symbol) | symbol;
    job.steps[step].symbols[lane] = low_byte(symbol);
    job.steps[step].kept_bits[lane] =
        low_byte(unless(has(symbol, Automaton::kRestart), Automaton::kStateMask));
  });
  run_from_guesses(job, steps);
  for (size_t lane = 0; lane * steps < count; ++lane) {
    job.start->states[lane] = low_byte(state);
    state = end_of_lane(job, lane, state);
  }
  V8 states[1][1] = {{load(job.start->states)}};
  for (size_t step = 0; step < steps; ++step) {
    take_step(job, step, states);
    store(states[0][0], job.steps[step].symbols);
  }
  for_each_symbol([&](Word& symbol, size_t step, size_t lane)
                      OTRO_INLINED { symbol = job.steps[step].symbols[lane]; });
}

}  // namespace

OTRO_KERNEL(RunAutomaton) {
  constexpr size_t kTile = kMostSteps * kLanes8;
  const RunAutomaton job = *this;
  Word state = 0;
  Word last_symbol = 0;
  for (size_t done = 0; done < job.count; done += kTile) {
    run_tile(job, job.first + static_cast<ptrdiff_t>(done) * job.direction,
             HWY_MIN(job.count - done, kTile), state, last_symbol);
  }
}

}  // namespace otro::lookup
