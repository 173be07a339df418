// Each lane takes one stretch of the symbols. It first runs from every state that the symbol before
// it can lead to, which tells the next lane where to start; then it runs from its own start.

#include "lookup/automaton.h"

#include "ct/scan.h"
#include "ct/transpose.h"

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

// A tile's symbols, as vectors in the order of the run.
struct Tile {
  OTRO_INLINE Word* vector_at(size_t i) const {
    return direction > 0 ? first + i : first - i - (kLanes32 - 1);
  }
  OTRO_INLINE V32 in_order(V32 vector) const {
    return direction > 0 ? vector : hn::Reverse(hn::ScalableTag<uint32_t>(), vector);
  }
  OTRO_INLINE V32 if_inside(size_t i, V32 vector) const {
    return when(exceeds(splat32(static_cast<uint32_t>(count)), positions_from(i)), vector);
  }

  // Calls visit(i, step, column) for each vector. Its bytes wait at that step and column until
  // `turn` moves them to their lane.
  template <class Visit>
  OTRO_INLINE void for_each_vector(Visit visit) const {
    for (size_t lane = 0; lane * steps < count; ++lane) {
      for (size_t step = 0; step < HWY_MIN(steps, count - lane * steps); step += kLanes32) {
        const size_t swapped = (step ^ lane) % kBlockBytes;
        visit(lane * steps + step, step ^ swapped, lane ^ swapped);
      }
    }
  }

  Word* first;
  ptrdiff_t direction;
  size_t count;
  size_t steps = round_up(divide_up(count, kLanes8), kLanes32);
};

OTRO_INLINE void turn(RunAutomaton::Step* steps, size_t count,
                      RunAutomaton::Lanes RunAutomaton::Step::* field) {
  for (size_t step = 0; step < count; step += kBlockBytes) {
    V8 vectors[kBlockBytes];
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; ++i) vectors[i] = load(steps[step + i].*field);
    transpose_within_blocks(vectors);
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; ++i) store(vectors[i], steps[step + i].*field);
  }
}

OTRO_INLINE void deal_symbols(const RunAutomaton& job, const Tile& tile) {
  tile.for_each_vector([&](size_t i, size_t step, size_t column) OTRO_INLINED {
    const V32 symbols = tile.in_order(load(tile.vector_at(i)));
    store_narrowed(symbols & splat32(0xFF), job.steps[step].symbols + column);
    store_narrowed(unless(has(symbols, Automaton::kRestart), splat32(Automaton::kStateMask)),
                   job.steps[step].kept_bits + column);
  });
  turn(job.steps, tile.steps, &RunAutomaton::Step::symbols);
  turn(job.steps, tile.steps, &RunAutomaton::Step::kept_bits);
}

OTRO_INLINE void find_last_symbols(const RunAutomaton& job, const Tile& tile, Word& last_symbol) {
  V8 last = splat8(0);
  V8 is_idle = splat8(1);
  for (size_t step = 0; step < tile.steps; ++step) {
    const V8 symbols = load(job.steps[step].symbols);
    const auto passes =
        (symbols | (load(job.steps[step].kept_bits) ^ splat8(Automaton::kStateMask))) == splat8(0);
    last = select(passes, last, symbols);
    is_idle = when(passes, is_idle);
  }
  store(last, job.start->last_symbols);
  store(is_idle, job.start->states);
  for (size_t lane = 0; lane * tile.steps < tile.count; ++lane) {
    const Word own = job.start->last_symbols[lane];
    job.start->last_symbols[lane] = low_byte(last_symbol);
    last_symbol = own | when(has(job.start->states[lane], 1), last_symbol);
  }
}

// `state` and `last_symbol` are then the last, if the tile fills the last lane.
OTRO_INLINE void run_tile(const RunAutomaton& job, const Tile& tile, Word& state,
                          Word& last_symbol) {
  deal_symbols(job, tile);
  find_last_symbols(job, tile, last_symbol);
  run_from_guesses(job, tile.steps);
  for (size_t lane = 0; lane * tile.steps < tile.count; ++lane) {
    job.start->states[lane] = low_byte(state);
    state = end_of_lane(job, lane, state);
  }
  V8 states[1][1] = {{load(job.start->states)}};
  for (size_t step = 0; step < tile.steps; ++step) {
    take_step(job, step, states);
    store(states[0][0], job.steps[step].symbols);
  }
  turn(job.steps, tile.steps, &RunAutomaton::Step::symbols);
  tile.for_each_vector([&](size_t i, size_t step, size_t column) OTRO_INLINED {
    store(tile.in_order(tile.if_inside(i, load_widened(job.steps[step].symbols + column))),
          tile.vector_at(i));
  });
}

}  // namespace

OTRO_KERNEL(RunAutomaton) {
  constexpr size_t kTile = kMostSteps * kLanes8;
  const RunAutomaton job = *this;
  Word state = 0;
  Word last_symbol = 0;
  for (size_t done = 0; done < job.count; done += kTile) {
    run_tile(job,
             {job.first + static_cast<ptrdiff_t>(done) * job.direction, job.direction,
              HWY_MIN(job.count - done, kTile)},
             state, last_symbol);
  }
}

}  // namespace otro::lookup
