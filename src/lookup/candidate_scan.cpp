#include "lookup/candidate_scan.h"

#include <algorithm>
#include <span>

#include "lookup/candidate_kernels.h"

namespace otro::lookup {
namespace {

// A large table serves this many positions while it is in cache; else L3 bandwidth is the limit.
constexpr size_t kTilePositions = 2048;

bool is_large(const Level& level) { return level.links.entries > 4 * ct::kRowEntries; }

std::span<const Level> levels_up_to(const CandidateTables& tables, size_t length) {
  return {tables.levels.begin(),
          std::ranges::upper_bound(tables.levels, length, {}, &Level::length)};
}

class Scanner {
 public:
  Scanner(const CandidateTables& tables, const PieceText& text)
      : text_(text),
        multiplier_(tables.multiplier),
        levels_(levels_up_to(tables, text.bytes.size())),
        // The extra vector keeps the planes from sharing cache sets.
        stride_(round_up(std::min(text.bytes.size(), kTilePositions), ct::kVectorBytes) +
                ct::kVectorBytes),
        hashes_(kHashPlanes * stride_),
        slots_(levels_.size() * kSlotPlanes * stride_),
        tile_records_(static_cast<size_t>(std::ranges::count_if(levels_, is_large)) *
                      kRecordPlanes * stride_),
        block_records_(kRecordPlanes * kBlockPositions),
        sightings_(levels_.back().length + 1U),
        candidates_(round_up(levels_.size(), 32)) {}

  void scan_tile(size_t first, size_t count) {
    tile_first_ = first;
    ct::wipe(hashes_.data(), hashes_.size());
    size_t large = 0;
    for (size_t i = 0; i < levels_.size(); ++i) {
      const Level& level = levels_[i];
      if (i > 0) {
        ct::run(Locate{&text_.bytes[first],
                       count,
                       i > 1 ? levels_[i - 1].length : 0U,
                       level.length,
                       multiplier_,
                       level.only_pilot,
                       level.pilots.view(),
                       level.links.entries,
                       {hashes_.data(), stride_},
                       slots(i)});
      } else {
        ct::copy(&text_.bytes[first], count, slots(0)[0]);
      }
      if (is_large(level)) fetch(level, slots(i), count, tile_records(large++));
    }
  }

  Block confirm_block(size_t first, size_t count) {
    size_t large = 0;
    for (size_t i = 0; i < levels_.size(); ++i) {
      const Level& level = levels_[i];
      const Planes block_slots = slots(i).from(first - tile_first_);
      Planes records{block_records_.data(), kBlockPositions};
      if (is_large(level)) {
        records = tile_records(large++).from(first - tile_first_);
      } else {
        fetch(level, block_slots, count, records);
      }
      ct::run(Confirm{level.length,
                      {level.suffix_lengths[0], level.suffix_lengths[1]},
                      block_slots[0],
                      block_slots[1],
                      records,
                      &text_.reach[first],
                      &text_.whole[first],
                      count,
                      sightings_.data(),
                      &candidates_[i]});
    }
    return {first, count, candidates_.data(), levels_.size()};
  }

 private:
  Planes slots(size_t level) { return {&slots_[level * kSlotPlanes * stride_], stride_}; }
  Planes tile_records(size_t n) { return {&tile_records_[n * kRecordPlanes * stride_], stride_}; }

  static void fetch(const Level& level, Planes slots, size_t count, Planes records) {
    ct::run(Fetch{level.links.view(), level.values.view(), slots[0], slots[1], count, records});
  }

  const PieceText& text_;
  uint16_t multiplier_;
  std::span<const Level> levels_;
  size_t stride_;
  size_t tile_first_ = 0;
  ct::Bytes hashes_;
  ct::Bytes slots_;
  ct::Bytes tile_records_;
  ct::Bytes block_records_;
  ct::Buffer<Sightings> sightings_;
  ct::Buffer<Candidates> candidates_;
};

}  // namespace

void scan_candidates(const CandidateTables& tables, const PieceText& text,
                     const std::function<void(const Block&)>& visit) {
  const size_t size = text.bytes.size();
  if (size == 0) return;
  Scanner scanner(tables, text);
  for (size_t first = 0; first < size; first += kBlockPositions) {
    if (first % kTilePositions == 0)
      scanner.scan_tile(first, std::min(size - first, kTilePositions));
    visit(scanner.confirm_block(first, std::min(size - first, kBlockPositions)));
  }
}

}  // namespace otro::lookup
