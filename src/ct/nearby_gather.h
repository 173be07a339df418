#pragma once

#include "ct/table.h"

namespace otro::ct {

// For a few indices that lie less than `count` past the first. Any other gives an arbitrary value.
// It reads the whole table, but permutes only the part that it copied out under a mask.
void gather_nearby(const Table& table, const Word* indices, size_t count, Word* values);

// Folds the table onto `window`, keeping only the rows from that of the first index on. Entry i
// lands at i modulo the window's size, which is what `offsets` get.
struct CopyWindow {
  TableView table;
  size_t planes;
  const Word* indices;
  size_t count;
  size_t window_rows;  // A power of two.
  Byte* window;
  Word* offsets;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
