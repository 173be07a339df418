#include "ct/nearby_gather.h"

#include <bit>

namespace otro::ct {

void gather_nearby(const Table& table, const Word* indices, size_t count, Word* values) {
  const size_t rows = std::bit_ceil(1 + divide_up(count, kRowEntries));
  Bytes window(rows * kRowEntries * table.planes);
  run(CopyWindow{table.view(), table.planes, indices, count, rows, window.data(), values});
  run(Gather{{&window.data()->raw, rows * kRowEntries}, table.planes, values, values, count});
}

}  // namespace otro::ct
