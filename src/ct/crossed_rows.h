// Copies out rows of bytes by secret numbers, sixteen for each pass over them.
//
// The rows are first crossed: every square of 16 rows by 16 bytes is transposed, so that one byte
// shuffle chooses among 16 rows for 16 numbers. Transposing the results makes them rows again.
#pragma once

#include "ct/buffer.h"

namespace otro::ct {

struct RowShape {
  static constexpr size_t kSquare = 16;

  // Both the rows and their crossed form take this much room.
  size_t padded_bytes() const { return round_up(rows, kSquare) * row_bytes; }

  size_t rows;       // Up to 256.
  size_t row_bytes;  // A multiple of kVectorBytes.
};

// The result is the same on every instruction set.
struct CrossRows {
  const void* rows;
  RowShape shape;
  void* crossed;
  OTRO_DECLARE_KERNEL;
};

// Reads on to a multiple of 16 numbers.
struct ChooseRows {
  const void* crossed;
  RowShape shape;
  const Byte* numbers;
  size_t count;
  void* chosen;
  size_t stride;  // From one chosen row to the next.
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
