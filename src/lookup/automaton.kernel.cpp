#include "lookup/automaton.h"

#include "ct/scan.h"

namespace otro::lookup {

using namespace ct;

namespace {

constexpr size_t kRowVectors = kRowEntries / kLanes8;

// The row depends on the symbol alone, so this part of a step does not wait for the state.
OTRO_INLINE void copy_row(TableView table, V8 wanted, Byte* row) {
  const auto* entries = reinterpret_cast<const Byte*>(table.rows);
  V8 vectors[kRowVectors];
  OTRO_UNROLL
  for (size_t i = 0; i < kRowVectors; ++i) vectors[i] = load(entries + i * kLanes8);
  for (size_t first = kRowEntries; first < table.entries; first += kRowEntries) {
    wanted = wanted - splat8(1);
    const Mask8 is_wanted = wanted == splat8(0);
    OTRO_UNROLL
    for (size_t i = 0; i < kRowVectors; ++i) {
      vectors[i] = select(is_wanted, load(entries + first + i * kLanes8), vectors[i]);
    }
  }
  OTRO_UNROLL
  for (size_t i = 0; i < kRowVectors; ++i) store(vectors[i], row + i * kLanes8);
}

}  // namespace

OTRO_KERNEL(RunAutomaton) {
  alignas(kVectorBytes) Byte row[kRowEntries];
  V8 transition = splat8(0);  // The same in every lane.
  Word* at = first;
  for (size_t i = 0; i < count; ++i, at += direction) {
    const Word entry = (*at & 0xFFU) << state_bits;
    const Word kept_bits = unless(has(*at, Automaton::kRestart), Automaton::kStateMask);
    copy_row(table, splat_byte(entry >> 7), row);
    const V8 column = (transition & splat_byte(kept_bits)) | splat_byte(entry & 0x7FU);
    transition = permute_row(row, column);
    *at = first_lane(transition);
  }
}

}  // namespace otro::lookup
