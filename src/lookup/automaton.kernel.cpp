// Each lane takes one stretch of the symbols. It first runs from every state, which tells the next
// lane where to start; then it runs from its own start.

#include "lookup/automaton.h"

#include "ct/scan.h"

namespace otro::lookup {

using namespace ct;

namespace {

constexpr size_t kLeastSteps = 8;

template <size_t kWays>
OTRO_INLINE void take_step(const RunAutomaton& job, size_t step, V8 (&states)[kWays][1]) {
  const V8 symbols = load(job.scratch->symbols[step]);
  const V8 row_of_symbol = hn::ShiftRightSame(symbols, 7 - job.state_bits);
  const V8 first_column = hn::ShiftLeftSame(symbols, job.state_bits) & splat8(0x7F);
  V8 rows[kWays];
  V8 columns[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    rows[way] = row_of_symbol;
    columns[way] = first_column | (states[way][0] & load(job.scratch->kept_bits[step]));
    states[way][0] = unpicked(columns[way]);
  }
  scan_rows(job.table, splat8(0), rows, columns, states);
}

OTRO_INLINE void run_from_every_state(const RunAutomaton& job, size_t steps) {
  constexpr size_t kWays = 2 * kScanWays;
  for (size_t first = 0; first < job.states; first += kWays) {
    V8 states[kWays][1];
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) states[way][0] = splat8(first + way);
    for (size_t step = 0; step < steps; ++step) take_step(job, step, states);
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) store(states[way][0], job.scratch->ends[first + way]);
  }
}

OTRO_INLINE Word end_of_lane(const RunAutomaton& job, size_t lane, Word start) {
  V8 states_left = splat_byte(start & Automaton::kStateMask);
  V8 end = splat8(0);
  for (size_t state = 0; state < job.states; ++state, states_left -= splat8(1)) {
    end |= when(states_left == splat8(0), load(job.scratch->ends[state] + lane));
  }
  return first_lane(end);
}

// Returns the last transition, if `count` fills its last lane.
OTRO_INLINE Word run_tile(const RunAutomaton& job, Word* first, size_t count, Word state) {
  RunAutomaton::Scratch& scratch = *job.scratch;
  const size_t steps = HWY_MAX(kLeastSteps, (count + kLanes8 - 1) / kLanes8);
  const auto for_each_symbol = [&](auto visit) OTRO_INLINED {
    Word* at = first;
    for (size_t lane = 0; lane * steps < count; ++lane) {
      const size_t size = HWY_MIN(steps, count - lane * steps);
      for (size_t step = 0; step < size; ++step, at += job.direction) visit(*at, step, lane);
    }
  };
  for_each_symbol([&](Word symbol, size_t step, size_t lane) OTRO_INLINED {
    scratch.symbols[step][lane] = low_byte(symbol);
    scratch.kept_bits[step][lane] =
        low_byte(unless(has(symbol, Automaton::kRestart), Automaton::kStateMask));
  });
  run_from_every_state(job, steps);
  for (size_t lane = 0; lane * steps < count; ++lane) {
    scratch.starts[lane] = low_byte(state);
    state = end_of_lane(job, lane, state);
  }
  V8 states[1][1] = {{load(scratch.starts)}};
  for (size_t step = 0; step < steps; ++step) {
    take_step(job, step, states);
    store(states[0][0], scratch.symbols[step]);
  }
  for_each_symbol([&](Word& symbol, size_t step, size_t lane)
                      OTRO_INLINED { symbol = scratch.symbols[step][lane]; });
  return state;
}

}  // namespace

OTRO_KERNEL(RunAutomaton) {
  constexpr size_t kTile = kMostSteps * kLanes8;
  const RunAutomaton job = *this;
  Word state = 0;
  for (size_t done = 0; done < job.count; done += kTile) {
    state = run_tile(job, job.first + static_cast<ptrdiff_t>(done) * job.direction,
                     HWY_MIN(job.count - done, kTile), state);
  }
}

}  // namespace otro::lookup
