#include "ct/row_shifts.h"

#include <bit>

namespace otro::ct {
namespace {

size_t weight_of(size_t digit) { return size_t{1} << 2 * digit; }

}  // namespace

size_t Shifts::digits() const { return divide_up(std::bit_width(most | 1), 2); }

ShiftedRows::ShiftedRows(const void* rows, size_t bytes, size_t row_bytes, Shifts shifts)
    : rows_(static_cast<const Byte*>(rows)),
      row_bytes_(row_bytes),
      whole_rows_(bytes / row_bytes),
      shifts_(shifts),
      last_row_(row_bytes) {
  copy(rows_ + whole_rows_ * row_bytes, bytes % row_bytes, last_row_.data());
  for (size_t digit = 0; digit < shifts.digits(); ++digit) {
    moved_.emplace_back(weight_of(digit) * row_bytes);
  }
}

const Byte* ShiftedRows::source(size_t row) const {
  return row < whole_rows_ ? rows_ + row * row_bytes_ : last_row_.data();
}

Byte* ShiftedRows::moved(size_t digit, size_t step) {
  return &moved_[digit][(step & (weight_of(digit) - 1)) * row_bytes_];
}

Byte* ShiftedRows::next() {
  for (size_t digit = moved_.size(); digit-- > 0;) {
    MergeFourRows merge{{}, {}, digit, row_bytes_, moved(digit, step_)};
    for (size_t j = 0; j < 4; ++j) {
      const size_t from = step_ - j * weight_of(digit);  // No shift picks one that wraps around.
      merge.rows[j] = digit + 1 == moved_.size() ? source(from) : moved(digit + 1, from);
      merge.shifts[j] = &shifts_.of_step[step_];
    }
    run(merge);
  }
  return moved(0, step_++);
}

void merge_shifted_rows(void* rows, size_t row_bytes, Shifts shifts) {
  static constexpr Word kNoShift = 0;
  const auto row = [&](size_t step) { return static_cast<Byte*>(rows) + step * row_bytes; };
  for (size_t digit = 0; digit < shifts.digits(); ++digit) {
    for (size_t step = 0; step < shifts.steps; ++step) {
      MergeFourRows merge{{}, {}, digit, row_bytes, row(step)};
      for (size_t j = 0; j < 4; ++j) {
        const size_t from = step + j * weight_of(digit);
        merge.rows[j] = row(from < shifts.steps ? from : step);
        merge.shifts[j] = from < shifts.steps ? &shifts.of_step[from] : &kNoShift;
      }
      run(merge);
    }
  }
}

}  // namespace otro::ct
