#include "scan/last_tokens.h"

#include "base/parallel.h"
#include "lookup/candidate_scan.h"
#include "lookup/longest_match.h"

namespace otro::scan {
namespace {

using lookup::kBlockPositions;
using lookup::kTilePositions;

// The part of the work that needs the tiles in order.
class Recurrence {
 public:
  Recurrence(std::span<const lookup::Level> levels, const LongTokens& long_tokens, size_t size,
             lookup::Planes last_tokens)
      : long_tokens_(long_tokens),
        short_lanes_(levels.size()),
        suffixes_{levels.back().length, std::max(levels.back().length, long_tokens.longest_suffix),
                  long_tokens.longest_pinned_suffix},
        last_tokens_(last_tokens),
        sightings_(levels.back().length + 1U),
        history_(size) {
    for (size_t i = 0; i < short_lanes_; ++i) {
      std::ranges::fill(candidates_[i].planes[lookup::Candidates::kLength], levels[i].length);
    }
  }

  void run(lookup::CandidateScan& scan, lookup::Planes longest, size_t tile, size_t size) {
    for (size_t at = 0; at < size; at += kBlockPositions) {
      const size_t count = std::min(size - at, kBlockPositions);
      scan.confirm_block(tile + at, count, sightings_.data(), candidates_.data());
      long_tokens_.find_chains(longest.from(at), count, chain_scratch_.planes(),
                               &candidates_[short_lanes_]);
      ct::run(FindLastTokens{candidates_.data(), short_lanes_ + long_tokens_.lanes.size(),
                             short_lanes_, suffixes_, long_tokens_.pinned.data(),
                             long_tokens_.pinned.size(), longest.from(at), count, turned_.data(),
                             &history_[history_.size() - 1 - tile - at],
                             last_tokens_.from(tile + at)});
    }
  }

 private:
  const LongTokens& long_tokens_;
  size_t short_lanes_;
  LongestSuffixes suffixes_;
  lookup::Planes last_tokens_;
  ct::Buffer<lookup::Sightings> sightings_;
  ct::Buffer<ct::Half> history_;
  ct::Buffer<lookup::Candidates> candidates_{kGroupLanes};
  lookup::PlaneBuffer chain_scratch_{4, kBlockPositions};
  ct::Buffer<ct::Half> turned_{ct::kVectorBytes * FindLastTokens::kTurnedStride};
};

}  // namespace

void find_last_tokens(const lookup::CandidateTables& short_tokens, const LongTokens& long_tokens,
                      const lookup::PieceText& text, size_t threads, lookup::Planes last_tokens) {
  const size_t size = text.bytes.size();
  if (size == 0) return;
  Recurrence recurrence(short_tokens.levels_up_to(size), long_tokens, size, last_tokens);
  Turns turns;
  const auto take_tiles = [&](size_t thread) {
    lookup::CandidateScan scan(short_tokens, text);
    for (size_t turn = thread; turn * kTilePositions < size; turn += threads) {
      const size_t tile = turn * kTilePositions;
      const size_t count = std::min(size - tile, kTilePositions);
      scan.fetch_tile(tile, count);
      lookup::LongestMatches matches(long_tokens.phrases, text, tile, count);
      if (!turns.wait_for(turn)) return;
      recurrence.run(scan, matches.view().planes.after(lookup::LongestMatches::kValue), tile,
                     count);
      turns.pass();
    }
  };
  in_parallel(threads, take_tiles, [&] { turns.cancel(); });
}

}  // namespace otro::scan
