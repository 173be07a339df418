#include "lookup/candidate_scan.h"

#include <algorithm>
#include <ranges>

namespace otro::lookup {
namespace {

void fetch_records(const Shelf& shelf, size_t count, Planes records) {
  const Planes slots = records.after(kRecordPlanes);
  fetch(shelf.links, slots, count, records, kLinkPlanes);
  fetch(shelf.values, slots, count, records.after(kLinkPlanes), kValuePlanes);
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
      tile_size_(std::min(text.bytes.size(), kTilePositions)),
      folded_size_(round_up(tile_size_, kLongestRun * ct::kVectorBytes)),
      hashes_(kHashPlanes, folded_size_),
      records_(levels_.size() * kFetchedPlanes, tile_size_),
      marks_(kFolds, ct::kVectorBytes + folded_size_),
      choices_(folded_size_),
      folded_hashes_(kShelves * kHashPlanes, divide_up(tile_size_, kShortestRun)),
      folded_records_(kShelves * kFetchedPlanes, divide_up(tile_size_, kShortestRun)) {}

void CandidateScan::fetch_tile(size_t first, size_t count) {
  tile_first_ = first;
  const ct::Byte* bytes = &text_.bytes[first];
  ct::run(MarkBytes{tables_.marks.view(), bytes - ct::kVectorBytes, ct::kVectorBytes + count,
                    marks_.planes()});
  ct::copy(bytes, round_up(count, ct::kVectorBytes), records_of(0)[kRecordPlanes]);
  fetch_records(levels_[0].unfolded, count, records_of(0));
  hashes_.clear();
  for (size_t i = 1; i < levels_.size(); ++i) {
    const Level& level = levels_[i];
    ct::run(ExtendHashes{bytes, count, i > 1 ? levels_[i - 1].length : 0U, level.length,
                         level.unfolded.hash.multiplier, hashes_.planes()});
    locate_and_fetch(level.unfolded, hashes_.planes(), count, records_of(i));
    // Each rack covers what the one after it fetched.
    for (const Rack& rack : level.racks | std::views::reverse) {
      fetch_folded(rack, level.length, count, records_of(i));
    }
  }
}

void CandidateScan::fetch_folded(const Rack& rack, size_t length, size_t count, Planes records) {
  const Folding folding{kFoldKinds[rack.kind].run, rack.shelf_set, count, choices_.data()};
  const size_t folded_count =
      round_up(divide_up(count, folding.run), ct::vector_bytes(ct::active_isa()));
  ct::run(Fold{folding, marks_.planes()[rack.kind] + ct::kVectorBytes, length, hashes_.planes(),
               folded_hashes_.planes()});
  Unfold unfold{folding, folded_records_.planes(), 0, records};
  for (size_t i = 0; i < rack.shelves.size(); ++i) {
    locate_and_fetch(rack.shelves[i], folded_hashes_.planes().after(i * kHashPlanes), folded_count,
                     folded_records_.planes().after(i * kFetchedPlanes));
    unfold.first_slot_highs |= uint64_t{rack.shelves[i].first_slot_high} << 8 * i;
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
