// A scan permutes all of a table for every vector of indices. Sorted indices form groups, each of
// which lies in a run of the table's blocks, and two runs share at most one block. So each group
// gets a copy of its first block, and each block a copy of the one group that runs into it.
#pragma once

#include "ct/table.h"

namespace otro::ct {

// For a table that has crossed blocks. ct::gather chooses it where it pays.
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

// For sorted indices.
struct Pairing {
  size_t groups;
  size_t group_size;
  size_t blocks;
  int block_bits;
};

struct PairGroupsAndBlocks {
  const Word* indices;
  Pairing pairing;
  Byte* first_blocks;  // By group.
  Byte* last_blocks;
  Byte* group_of_block;
  OTRO_DECLARE_KERNEL;
};

struct OffsetsInBlocks {
  const Word* indices;
  size_t count;
  int block_bits;
  Word* offsets;
  OTRO_DECLARE_KERNEL;
};

// Both arrays have a group for each block. An index outside the block takes its value from the
// block before, so all of a group's values end up at its last block.
struct CarryValues {
  const Word* indices;
  Pairing pairing;
  Word* values;
  OTRO_DECLARE_KERNEL;
};

// Puts in the values of the indices that lie in their group's first block.
struct AddFirstBlocks {
  const Word* indices;
  Pairing pairing;
  const Word* from_first_blocks;
  Word* values;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
