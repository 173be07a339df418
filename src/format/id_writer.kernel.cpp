#include "format/id_writer.h"

namespace otro::format {

using namespace ct;

OTRO_KERNEL(PrintIds) {
  constexpr Divisor kTen(10);
  Byte* field = text;
  for (size_t i = 0; i < size; ++i, field += width + 1) {
    const Mask is_padding = equal(ids[i], UINT32_MAX);
    Word rest = select(is_padding, 1U, ids[i]);
    for (size_t place = 0; place < width; ++place) {
      const Word higher = kTen.quotient(rest);
      const Word blank = select(is_padding & Mask::from_public(place == 1), '-', ' ');
      const Mask is_blank = is_zero(rest) & Mask::from_public(place > 0);
      field[width - 1 - place] = low_byte(select(is_blank, blank, '0' + rest - higher * 10U));
      rest = higher;
    }
    field[width] = ',';
  }
}

}  // namespace otro::format
