// The steps of a CandidateScan, each for one level. All run on to a whole vector.
#pragma once

#include "lookup/candidate_tables.h"
#include "lookup/piece_text.h"

namespace otro::lookup {

// Positions that are confirmed together, few enough for their results to stay in the near caches.
constexpr size_t kBlockPositions = 256;
constexpr size_t kHashPlanes = 4;
constexpr size_t kSlotPlanes = 2;
constexpr size_t kFetchedPlanes = kRecordPlanes + kSlotPlanes;  // A record, and then its slot.

// One pattern that ends at each position of a block. Its number is zero where there is none; the
// other planes then hold anything.
struct Candidates {
  enum Plane : uint8_t {
    kNumberLow,
    kNumberHigh,
    kExtraLow,
    kExtraHigh,
    kPrefixNumberLow,
    kPrefixNumberHigh,
    kSuffixLength,
    kLength,
    kPlanes,
  };
  ct::Byte planes[kPlanes][kBlockPositions];
};

struct ExtendHashes {
  const ct::Byte* text;
  size_t count;
  size_t hashed_length;
  size_t length;
  uint16_t multiplier;
  Planes hashes;
  OTRO_DECLARE_KERNEL;
};

// Finds the one slot where each hash could be.
struct Locate {
  PerfectHash::View hash;
  Planes hashes;
  size_t count;
  Planes slots;
  OTRO_DECLARE_KERNEL;
};

// For a table of 2 to 5 planes.
struct Fetch {
  ct::TableView table;
  size_t planes;
  Planes slots;
  size_t count;
  Planes entries;
  size_t filled_planes;  // Those past the table's get zeros.
  OTRO_DECLARE_KERNEL;
};

inline void fetch(const ct::Table& table, Planes slots, size_t count, Planes entries,
                  size_t filled_planes = 0) {
  ct::run(Fetch{table.view(), table.planes, slots, count, entries, filled_planes});
}

struct MarkBytes {
  ct::TableView table;
  const ct::Byte* text;
  size_t count;
  Planes marks;
  OTRO_DECLARE_KERNEL;
};

// Fold runs on to a multiple of `run` vectors.
struct Folding {
  size_t run;
  uint32_t shelves;
  size_t count;
  ct::Byte* choices;  // The bit of each position's shelf, or zero.
};

// Chooses the shelves, and gives each the hash of its one position in every run.
struct Fold {
  Folding folding;
  const ct::Byte* marks;
  size_t length;
  Planes hashes;
  Planes folded_hashes;
  OTRO_DECLARE_KERNEL;
};

// Puts what each shelf fetched over the records of the positions that chose it.
struct Unfold {
  Folding folding;
  Planes folded_records;
  uint64_t first_slot_highs;  // A byte for each shelf.
  Planes records;
  OTRO_DECLARE_KERNEL;
};

// What was confirmed for one length, in this block and just before it.
struct Sightings {
  enum Plane : uint8_t { kSlotLow, kSlotHigh, kNumberLow, kNumberHigh, kPlanes };
  static constexpr size_t kBlockStart = round_up(kMaxPatternBytes, ct::kVectorBytes);
  ct::Byte planes[kPlanes][kBlockStart + kBlockPositions];
};

// Keeps the fetched records whose halves were sighted, and which fit in their piece.
struct Confirm {
  size_t length;
  uint32_t suffix_lengths;
  Planes records;
  const ct::Byte* reach;
  const ct::Byte* whole;
  size_t count;
  Sightings* sightings;  // By length.
  Candidates* candidates;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
