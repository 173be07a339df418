// A scan permutes all of a table for every vector of indices. With the indices sorted, each vector
// needs only a block or two, which can be copied out under masks.
#pragma once

#include "ct/table.h"

namespace otro::ct {

// For thousands of indices into a large table. ct::gather chooses it where it pays.
void gather_by_sorting(const Table& table, const Word* indices, size_t count, Word* values);

struct ListPositions {
  size_t size;
  Word* positions;
  OTRO_DECLARE_KERNEL;
};

// Makes each index one word with its position, which takes the low bits.
struct JoinPositions {
  Word* indices;
  size_t size;
  int position_bits;
  OTRO_DECLARE_KERNEL;
};

struct SplitPositions {
  Word* indices;
  size_t size;
  int position_bits;
  Word* positions;
  OTRO_DECLARE_KERNEL;
};

// For sorted indices. Each step goes on to the next group or the next block, so the two numbers add
// up to its own.
struct PlanSteps {
  const Word* indices;
  size_t group_size;
  size_t groups;
  int block_bits;
  size_t steps;
  Word* group_of_step;
  Word* block_of_step;
  OTRO_DECLARE_KERNEL;
};

// Counts each index from the start of the block.
struct Offsets {
  const Word* indices;
  size_t count;
  const Word* block;
  int block_bits;
  Word* offsets;
  OTRO_DECLARE_KERNEL;
};

// Clears the values of the indices that lie in other blocks.
struct KeepInBlock {
  const Word* indices;
  size_t count;
  int block_bits;
  const Word* block;
  Word* values;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
