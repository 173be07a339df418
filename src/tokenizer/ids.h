#pragma once

#include "text/cell.h"

namespace otro {

// count = count + extra, rounded up to a multiple of `step` if `rounds`.
struct AdjustCount {
  ct::Word* count;
  uint32_t extra;
  bool rounds;
  ct::Divisor step;
  OTRO_DECLARE_KERNEL;
};

// Writes exactly `size` ids: that of each token cell, and `pad_id` for each hole.
struct WriteIds {
  const ct::Word* cells;
  size_t size;
  uint32_t pad_id;
  ct::Word* ids;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro
