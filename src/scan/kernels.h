#pragma once

#include "lookup/candidate_kernels.h"
#include "text/cell.h"

namespace otro::scan {

// The planes that describe the last token of the text up to each position.
enum LastTokenPlane : uint8_t { kNumberLow, kNumberHigh, kLength, kLastTokenPlanes };

// The recurrence tests the candidates for one position side by side, each in a lane.
constexpr size_t kGroupLanes = 32;
enum Field : uint8_t { kNumber, kSpan, kPrefixNumber, kHistoryIndex, kFields };

// The two bytes of the history that hold the last token before a suffix. The history starts two
// positions back, so that no step waits for the store before it.
constexpr uint16_t history_index(size_t suffix_length) {
  const auto low = static_cast<uint8_t>(2 * (suffix_length - 2));
  return static_cast<uint16_t>(low | (low + 1) << 8);
}

// Long tokens that are candidates wherever the longest match is in their range.
struct PinnedLanes {
  uint16_t fields[kFields][kGroupLanes];
  uint16_t first_matches[kGroupLanes];
  uint16_t match_spans[kGroupLanes];
  uint16_t lengths[kGroupLanes];
};

// How far back each kind of lane reads the history.
struct LongestSuffixes {
  uint8_t of_short;
  uint8_t of_any;
  uint8_t of_pinned;
};

struct FindLastTokens {
  // The extra vector keeps the rows from sharing cache sets.
  static constexpr size_t kTurnedStride = (kFields + 1) * kGroupLanes;

  const lookup::Candidates* candidates;  // kGroupLanes of them.
  size_t lanes;                          // Those after these are empty.
  size_t short_lanes;
  LongestSuffixes longest_suffixes;
  const PinnedLanes* pinned;
  size_t pinned_groups;
  lookup::Planes longest_matches;
  size_t count;
  ct::Half* turned;   // Scratch for kVectorBytes positions.
  ct::Half* history;  // The first position's number goes here, and later ones below it.
  lookup::Planes last_tokens;
  OTRO_DECLARE_KERNEL;
};

// Puts the last tokens in the text's cells, or holes where their lengths are zero.
struct KeepTokenEnds {
  ct::Word* cells;
  size_t size;
  lookup::Planes last_tokens;
  OTRO_DECLARE_KERNEL;
};

// The three steps around the two gathers of find_ids.
struct ResolveStep {
  enum Step : uint8_t { kTakeByte, kAddNumber, kStoreId } step;
  ct::Word* cells;
  ct::Word* values;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::scan
