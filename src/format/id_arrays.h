// Ids in the forms that other libraries keep them in.
#pragma once

#include "ct/buffer.h"

namespace otro::format {

// Beyond every vocabulary, and not the pad id.
constexpr uint32_t kNoSuchId = 0xFFFFFFFE;

// From 64 bits. -1 stays the pad id.
struct NarrowIds {
  const ct::Word* halves;
  size_t size;
  ct::Word* ids;
  OTRO_DECLARE_KERNEL;
};

// Puts `pad_id` in place of -1, and writes an attention mask: 0 there, and 1 elsewhere.
struct FillPadding {
  ct::Word* ids;
  size_t size;
  uint32_t pad_id;
  ct::Word* mask;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::format
