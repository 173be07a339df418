#pragma once

#include "ct/buffer.h"

namespace otro::ct {

constexpr size_t kSortUnit = 16;
constexpr uint32_t kSortKeyLimit = 1 << 27;

// A bitonic network: sorts by key, and moves the values along. Equal keys end in any order.
// `size` is a multiple of kSortUnit, and every array has room for kSortUnit more words, whose
// contents it keeps.
void sort(Word* keys, WordPlanes values, size_t size);
// With no values, keys may pass kSortKeyLimit.
inline void sort_keys(Word* keys, size_t size) { sort(keys, {nullptr, 0, 0}, size); }

// In the blocks of 2 * `step` items in [begin, end), orders the pairs that are `step` apart, or
// mirrored in the block, and then those half as far apart, down to `last_step`. A step
// inside a vector stands for all that sort each vector.
struct SortSteps {
  Word* keys;
  WordPlanes values;
  size_t size;
  size_t begin;
  size_t end;
  size_t step;
  size_t last_step;
  bool mirrored;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
