// Two gathers that cost less than a scan, which permutes all of a table for every vector of
// indices. They read all of it too, but copy out a few blocks under masks, and permute only those.
#pragma once

#include "ct/table.h"

namespace otro::ct {

// For thousands of indices into a large table. ct::gather chooses it where it pays.
void gather_by_sorting(const Table& table, const Word* indices, size_t count, Word* values);

// For a few indices that lie less than `count` past the first. Any other gives an arbitrary value.
void gather_nearby(const Table& table, const Word* indices, size_t count, Word* values);

// For each step i, touches `bytes` at from + i * from_step and at to + i * to_step, and only for
// the chosen one ORs the first into the second. It reads nothing past `from_size`.
struct MergeChosen {
  const void* from;
  size_t from_step;
  size_t from_size;
  void* to;
  size_t to_step;
  size_t bytes;
  size_t steps;
  const Word* chosen;
  OTRO_DECLARE_KERNEL;
};

// Copies `count` indices, each at most `last`, and lists `size` positions.
struct NumberIndices {
  const Word* indices;
  size_t count;
  size_t size;
  uint32_t last;
  Word* bounded;
  Word* positions;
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

// For sorted indices: the block of each group's first, and the last group to start before each
// block.
struct PairGroupsAndBlocks {
  const Word* indices;
  size_t group_size;
  size_t groups;
  int block_bits;
  size_t blocks;
  Word* block_of_group;
  Word* group_of_block;  // Zeros at first.
  OTRO_DECLARE_KERNEL;
};

// Takes what was found for the indices that lie in the block.
struct KeepInBlock {
  const Word* indices;
  const Word* found;
  size_t count;
  int block_bits;
  const Word* block;
  Word* values;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
