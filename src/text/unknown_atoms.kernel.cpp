#include "text/unknown_atoms.h"

namespace otro::text {

using namespace ct;

OTRO_KERNEL(ReplaceUnknown) {
  const Mask by_character = Mask::from_public(!byte_level);
  const Mask keeps = Mask::from_public(has_token);
  const Mask fuses = Mask::from_public(fuse);
  Mask was_unknown;
  Word cut = 0;  // Passes from a dropped cell to the next that stays.
  for (size_t i = 0; i < size; ++i) {
    const Word cell = cells[i];
    const Mask is_text = has(cell, kText);
    const Mask same_atom = by_character & is_continuation(cell);
    const Mask unknown = is_text & select(same_atom, was_unknown, is_zero(known[i]));
    const Mask fused = fuses & was_unknown & ~has(cell, kCut);
    const Mask dropped = unknown & (~keeps | same_atom | fused);
    cut = when(is_text, cut | (cell & kCut));
    cells[i] = unless(dropped, cell | cut | when(unknown, model::kUnknownByte));
    cut = when(dropped, cut);
    was_unknown = unknown;
  }
}

}  // namespace otro::text
