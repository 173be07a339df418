#include "prefill/serve/answer.h"

namespace otro::prefill {

OTRO_KERNEL(FrameToCells) {
  constexpr uint32_t kNotAHole = 0x100;
  for (size_t i = 0; i < size; ++i) {
    // An opaque index keeps the compiler from counting the loop with the secret length.
    const ct::Word index = ct::opaque(static_cast<uint32_t>(i));
    cells[i] = when(index < *length, frame[i] | kNotAHole);
  }
}

OTRO_KERNEL(CellsToText) {
  for (size_t i = 0; i < size; ++i) text[i] = low_byte(cells[i]);
}

}  // namespace otro::prefill
