#pragma once

#include "lookup/candidate_scan.h"
#include "text/cell.h"

namespace otro::scan {

// The planes that describe the last token of the text up to each position.
enum LastTokenPlane : uint8_t { kNumberLow, kNumberHigh, kLength, kLastTokenPlanes };

// The recurrence turns the candidates of one vector of positions so that a lane is a level.
enum Field : uint8_t { kNumber, kSpan, kPrefixNumber, kHistoryIndex, kFields };

constexpr size_t turned_stride(size_t levels) { return kFields * round_up(levels, 32) + 32; }

struct FindLastTokens {
  const lookup::Candidates* candidates;
  size_t levels;
  size_t count;
  ct::Half* turned;   // Scratch for kVectorBytes positions.
  ct::Half* history;  // The first position's number goes here, and later ones below it.
  lookup::Planes last_tokens;
  uint8_t lengths[lookup::kMaxPatternBytes];
  uint8_t longest_suffixes[lookup::kMaxPatternBytes];  // Of each level and those before it.
  OTRO_DECLARE_KERNEL;
};

// Walks back from the end, and keeps the last tokens that it steps on.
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
