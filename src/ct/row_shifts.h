// Repeats rows of bytes a secret number of times each: step k gets row k - shifts[k].
//
// The shifts start at zero and grow by at most one a step. So a row can move by one base-4 digit of
// its shift at a time, from the highest, under the digits of the steps that it passes.
#pragma once

#include <vector>

#include "ct/buffer.h"

namespace otro::ct {

struct Shifts {
  size_t digits() const;

  const Word* of_step;
  size_t steps;
  size_t most;
};

class ShiftedRows {
 public:
  // The last row may be short. Sizes are multiples of MergeFourRows::kUnitBytes.
  ShiftedRows(const void* rows, size_t bytes, size_t row_bytes, Shifts shifts);

  // The row for each step in turn. It lasts until the next call.
  Byte* next();

 private:
  const Byte* source(size_t row) const;
  Byte* moved(size_t digit, size_t step);

  const Byte* rows_;
  size_t row_bytes_;
  size_t whole_rows_;
  Shifts shifts_;
  size_t step_ = 0;
  Bytes last_row_;
  std::vector<Bytes> moved_;  // For each digit, a ring of the rows that the next may still need.
};

// The reverse, in place: row r becomes the OR of the rows of the steps that got it.
void merge_shifted_rows(void* rows, size_t row_bytes, Shifts shifts);

// The OR of each row j whose shift has j as that digit.
struct MergeFourRows {
  static constexpr size_t kUnitBytes = 128;

  const Byte* rows[4];
  const Word* shifts[4];
  size_t digit;
  size_t bytes;
  Byte* merged;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
