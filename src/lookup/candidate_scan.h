// Finds, at every position of a text, the pattern of each length that ends there.
#pragma once

#include <span>

#include "lookup/candidate_kernels.h"

namespace otro::lookup {

// A large table serves this many positions while it is in cache; else L3 bandwidth is the limit.
constexpr size_t kTilePositions = 2048;

// Fetches any tile, and then confirms its blocks.
class CandidateScan {
 public:
  CandidateScan(const CandidateTables& tables, const PieceText& text);

  void fetch_tile(size_t first, size_t count);
  // Fills one Candidates for each level that the text is long enough for, except for its kLength.
  // `sightings`, by length, must have seen every earlier block.
  void confirm_block(size_t first, size_t count, Sightings* sightings, Candidates* candidates);

 private:
  Planes records_of(size_t level) { return records_.planes().after(level * kFetchedPlanes); }
  void fetch_folded(const Rack& rack, size_t length, size_t count, Planes records);

  const CandidateTables& tables_;
  const PieceText& text_;
  std::span<const Level> levels_;
  size_t tile_size_;
  size_t folded_size_;  // What folding runs on to.
  size_t tile_first_ = 0;
  PlaneBuffer hashes_;
  PlaneBuffer records_;
  PlaneBuffer marks_;
  ct::Bytes choices_;
  PlaneBuffer folded_hashes_;
  PlaneBuffer folded_records_;
};

}  // namespace otro::lookup
