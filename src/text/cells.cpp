#include "text/cells.h"

namespace otro::text {
namespace {

lookup::PieceText walk(const ct::Word* first, ptrdiff_t direction, uint32_t cut_flag, size_t size) {
  lookup::PieceText text(size);
  ct::run(ToPieceText{first, direction, cut_flag, size, text.bytes.data(), text.reach.data(),
                      text.whole.data()});
  return text;
}

}  // namespace

Cells from_bytes(const ct::Byte* bytes, size_t capacity, ct::Word length) {
  Cells cells(capacity);
  ct::run(FromBytes{bytes, capacity, &length, cells.data()});
  cut_at_gaps(cells);
  return cells;
}

void to_bytes(const Cells& cells, ct::Byte* bytes) {
  ct::run(ToBytes{cells.data(), cells.size(), bytes});
}

void cut_at_gaps(Cells& cells) { ct::run(CutAtGaps{cells.data(), cells.size()}); }

lookup::PieceText to_piece_text(const Cells& cells) {
  return walk(cells.data(), 1, kCut, cells.size());
}

lookup::PieceText to_reversed_piece_text(const Cells& cells) {
  return walk(cells.data() + cells.size() - 1, -1, 0, cells.size());
}

}  // namespace otro::text
