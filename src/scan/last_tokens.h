#pragma once

#include "lookup/candidate_tables.h"
#include "scan/long_tokens.h"

namespace otro::scan {

// Fills the planes of LastTokenPlane. Threads take the tiles in turn, so the size alone splits
// them.
void find_last_tokens(const lookup::CandidateTables& short_tokens, const LongTokens& long_tokens,
                      const lookup::PieceText& text, size_t threads, lookup::Planes last_tokens);

}  // namespace otro::scan
