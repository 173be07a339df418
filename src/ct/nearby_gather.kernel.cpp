#include "ct/nearby_gather.h"

#include "ct/vector.h"

namespace otro::ct {

OTRO_KERNEL(CopyWindow) {
  const CopyWindow job = *this;
  const size_t row_bytes = job.planes * kRowEntries;
  const auto* source = reinterpret_cast<const Byte*>(job.table.rows);
  const V32 rows = splat32(static_cast<uint32_t>(job.window_rows));
  V32 past_first = splat32(0) - hn::ShiftRight<7>(splat32(job.indices[0]));
  for (size_t row = 0; row * kRowEntries < job.table.entries; ++row, past_first += splat32(1)) {
    const V8 mask = in_register(as<uint8_t>(when(past_first < rows, splat32(UINT32_MAX))));
    Byte* target = job.window + (row & (job.window_rows - 1)) * row_bytes;
    for (const Byte* end = source + row_bytes; source < end;
         source += kRowEntries, target += kRowEntries) {
      OTRO_UNROLL
      for (size_t i = 0; i < kRowEntries; i += kLanes8) {
        store(load(target + i) | (load(source + i) & mask), target + i);
      }
    }
  }
  const V32 last_offset = hn::ShiftLeft<7>(rows) - splat32(1);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    store(load(job.indices + i) & last_offset, job.offsets + i);
  }
}

}  // namespace otro::ct
