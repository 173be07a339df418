#include "lookup/longest_match.h"

namespace otro::lookup {

LongestMatches::LongestMatches(const CandidateTables& tables, const PieceText& text)
    : bytes_(kPlanes * round_up(text.bytes.size(), ct::kVectorBytes)) {
  KeepLongest job{};
  for (size_t i = 0; i < tables.levels.size(); ++i) job.lengths[i] = tables.levels[i].length;
  scan_candidates(tables, text, [&](const Block& block) {
    job.candidates = block.candidates;
    job.levels = block.levels;
    job.count = block.size;
    job.longest = view().planes.from(block.first);
    ct::run(job);
  });
}

}  // namespace otro::lookup
