#include "lookup/candidate_scan.h"

#include <algorithm>

namespace otro::lookup {
namespace {

void fetch_records(const Shelf& shelf, size_t count, Planes records) {
  const Planes slots = records.after(kRecordPlanes);
  fetch(shelf.links, slots, count, records);
  fetch(shelf.values, slots, count, records.after(kLinkPlanes));
}

void locate_and_fetch(const Shelf& shelf, Planes hashes, size_t count, Planes records) {
  ct::run(Locate{shelf.hash.view(), hashes, count, records.after(kRecordPlanes)});
  fetch_records(shelf, count, records);
}

}  // namespace

CandidateScan::CandidateScan(const CandidateTables& tables, const PieceText& text)
    : tables_(tables),
      text_(text),
      levels_(tables.levels_up_to(text.bytes.size())),
      tile_size_(round_up(std::min(text.bytes.size(), kTilePositions), kFoldedPositions)),
      hashes_(kHashPlanes, tile_size_),
      records_(levels_.size() * kFetchedPlanes, tile_size_),
      marks_(ct::kVectorBytes + tile_size_),
      choices_(tile_size_),
      folded_hashes_(kShelves * kHashPlanes, tile_size_ / kFold),
      folded_records_(kShelves * kFetchedPlanes, tile_size_ / kFold) {}

void CandidateScan::fetch_tile(size_t first, size_t count) {
  tile_first_ = first;
  const ct::Byte* bytes = &text_.bytes[first];
  ct::run(MarkBytes{tables_.marks.view(), bytes - ct::kVectorBytes, ct::kVectorBytes + count,
                    marks_.data()});
  ct::copy(bytes, round_up(count, ct::kVectorBytes), records_of(0)[kRecordPlanes]);
  fetch_records(levels_[0].unfolded, count, records_of(0));
  hashes_.clear();
  for (size_t i = 1; i < levels_.size(); ++i) {
    const Level& level = levels_[i];
    ct::run(ExtendHashes{bytes, count, i > 1 ? levels_[i - 1].length : 0U, level.length,
                         level.unfolded.hash.multiplier, hashes_.planes()});
    locate_and_fetch(level.unfolded, hashes_.planes(), count, records_of(i));
    if (!level.folded.empty()) fetch_folded(level, count, records_of(i));
  }
}

void CandidateScan::fetch_folded(const Level& level, size_t count, Planes records) {
  const Folding folding{level.folded_set, count, choices_.data()};
  ct::run(Fold{folding, &marks_[ct::kVectorBytes], level.length, hashes_.planes(),
               folded_hashes_.planes()});
  Unfold unfold{folding, folded_records_.planes(), 0, records};
  for (size_t i = 0; i < level.folded.size(); ++i) {
    locate_and_fetch(level.folded[i], folded_hashes_.planes().after(i * kHashPlanes),
                     round_up(count, kFoldedPositions) / kFold,
                     folded_records_.planes().after(i * kFetchedPlanes));
    unfold.first_slot_highs |= uint64_t{level.folded[i].first_slot_high} << 8 * i;
  }
  ct::run(unfold);
}

void CandidateScan::confirm_block(size_t first, size_t count, Sightings* sightings,
                                  Candidates* candidates) {
  for (size_t i = 0; i < levels_.size(); ++i) {
    ct::run(Confirm{levels_[i].length, levels_[i].suffix_lengths,
                    records_of(i).from(first - tile_first_), &text_.reach[first],
                    &text_.whole[first], count, sightings, &candidates[i]});
  }
}

}  // namespace otro::lookup
