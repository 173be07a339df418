#pragma once

#include "ct/buffer.h"

namespace otro::ct {

// Walks back from the last of `size` lengths, hopping by each that it lands on, or by one from a
// zero. It clears all the others. Lengths are at most 128, and it runs on to a multiple of 16.
struct KeepHops {
  Byte* lengths;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
