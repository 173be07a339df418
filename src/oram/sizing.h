// How long an epoch is and how many instances a pool has, from the table's size alone.
#pragma once

#include "oram/pool.h"

namespace otro::oram {

constexpr size_t kMaxEpoch = 1 << 18;

size_t square_root_of(BlockShape blocks);

// Rebuilding and scanning the stash cost least together at sqrt(2 * rebuild / scan of one entry).
// This is half of that, which halves the scan that callers wait for and adds a quarter to the sum.
// It is also at most an eighth of the table, because every access needs a dummy in memory.
size_t best_epoch(BlockShape blocks);

// The paper's formula: enough instances to last through a rebuild, or through a whole context.
size_t enough_instances(BlockShape blocks, size_t epoch);

// The pool size of the paper's tokenizer whose vocabulary and merges are nearest in number.
size_t paper_instances(size_t tokens_and_merges);

}  // namespace otro::oram
