// Into cells and out of them.
#pragma once

#include "lookup/piece_text.h"
#include "text/cell.h"

namespace otro::text {

// The first `length` of `capacity` bytes, as one piece. Reads all `capacity` of them.
Cells from_bytes(const ct::Byte* bytes, size_t capacity, ct::Word length);
// The low byte of every cell, so zero for a hole. Writes exactly cells.size() bytes.
void to_bytes(const Cells& cells, ct::Byte* bytes);

// Makes each run of text one piece.
void cut_at_gaps(Cells& cells);

lookup::PieceText to_piece_text(const Cells& cells);
// Back to front, so that patterns are found where they start. It needs pieces that do not touch.
lookup::PieceText to_reversed_piece_text(const Cells& cells);

struct FromBytes {
  const ct::Byte* bytes;
  size_t capacity;
  const ct::Word* length;
  ct::Word* cells;
  OTRO_DECLARE_KERNEL;
};

struct ToBytes {
  const ct::Word* cells;
  size_t size;
  ct::Byte* bytes;
  OTRO_DECLARE_KERNEL;
};

struct CutAtGaps {
  ct::Word* cells;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

struct ToPieceText {
  const ct::Word* first;
  ptrdiff_t direction;
  uint32_t cut_flag;  // kCut, or zero to ignore cuts.
  size_t size;
  ct::Byte* bytes;
  ct::Byte* reach;
  ct::Byte* whole;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
