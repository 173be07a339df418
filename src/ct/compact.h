// Moves items by secret distances, in O(n log n). A zero is a hole; anything else is an item.
//
// The network is a butterfly: each level swaps places that lie half a block apart. Items keep their
// order and all close up or all spread out, so no two ever need one place.
#pragma once

#include "ct/buffer.h"

namespace otro::ct {

struct Compact {
  Word* items;
  size_t size;
  Word* counts_before;  // Scratch: a word for each vector.
  Word* count;
  OTRO_DECLARE_KERNEL;
};

// Drops the items that would land past the end.
struct WidthsToDistances {
  Word* items;
  Word* widths;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

// Moves each item right by its distance, in exchange for a hole. Distances must not fall from one
// item to the next, and a hole's is zero. It runs on to a whole vector, and uses up the distances.
struct MoveRight {
  WordPlanes items;
  Word* distances;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

// Closes the holes, and returns the number of items.
inline Word compact(Words& items) {
  Words counts_before(divide_up(items.size(), word_lanes()));
  Word count;
  run(Compact{items.data(), items.size(), counts_before.data(), &count});
  return count;
}

// Moves each item to the sum of the widths before it, in a buffer of size `capacity`; an item that
// lands past the end is lost. No item may land before its own place.
inline void spread(Words& items, Words widths, size_t capacity) {
  items.resize(capacity);
  widths.resize(capacity);
  run(WidthsToDistances{items.data(), widths.data(), capacity});
  run(MoveRight{{items.data(), 0, 1}, widths.data(), capacity});
}

// The sum of the values, each below 2^31, or kSumLimit if it is more.
constexpr uint32_t kSumLimit = 0x7FFFFFFF;

struct Sum {
  const Word* values;
  size_t size;
  Word* total;
  OTRO_DECLARE_KERNEL;
};

inline Word sum(const Words& values) {
  Word total;
  run(Sum{values.data(), values.size(), &total});
  return total;
}

}  // namespace otro::ct
