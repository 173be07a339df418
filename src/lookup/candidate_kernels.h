// The three steps of scan_candidates, each for one level. All run on to a whole vector.
#pragma once

#include "lookup/candidate_scan.h"

namespace otro::lookup {

constexpr size_t kHashPlanes = 4;
constexpr size_t kSlotPlanes = 2;

// Extends each position's hash to `length` bytes, and finds the one slot where that could be.
struct Locate {
  const ct::Byte* text;
  size_t count;
  size_t hashed_length;
  size_t length;
  uint16_t multiplier;
  uint16_t only_pilot;
  ct::TableView pilots;
  size_t slot_count;
  Planes hashes;
  Planes slots;
  OTRO_DECLARE_KERNEL;
};

struct Fetch {
  ct::TableView links;
  ct::TableView values;
  const ct::Byte* slot_low;
  const ct::Byte* slot_high;
  size_t count;
  Planes records;
  OTRO_DECLARE_KERNEL;
};

// What was confirmed for one length, in this block and just before it.
struct Sightings {
  enum Plane : uint8_t { kSlotLow, kSlotHigh, kNumberLow, kNumberHigh, kPlanes };
  static constexpr uint8_t kMiss = 0xFF;  // In kSlotHigh.
  static constexpr size_t kBlockStart = kMaxPatternBytes;
  ct::Byte planes[kPlanes][kBlockStart + kBlockPositions];
};

// Keeps the fetched records whose halves were sighted, and which fit in their piece.
struct Confirm {
  size_t length;
  uint64_t suffix_lengths[2];
  const ct::Byte* slot_low;
  const ct::Byte* slot_high;
  Planes records;
  const ct::Byte* reach;
  const ct::Byte* whole;
  size_t count;
  Sightings* sightings;  // By length.
  Candidates* candidates;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
