// Reads a whole Table for a few vectors of secret indices at once.
#pragma once

#include "ct/permute.h"
#include "ct/table.h"

namespace otro::ct {
inline namespace HWY_NAMESPACE {

// A row number must fit in a byte and leave a value that matches no row.
constexpr size_t kPageEntries = 128 * kRowEntries;

// An index of up to 22 bits, as page * kPageEntries + row * kRowEntries + column.
struct Index {
  V8 page;
  V8 row;
  V8 column;
};

OTRO_INLINE Index index_from_planes(V8 low, V8 middle, V8 high) {
  return {hn::ShiftLeft<2>(high) | hn::ShiftRight<6>(middle),
          ((middle + middle) | hn::ShiftRight<7>(low)) & splat8(0x7F), low & splat8(0x7F)};
}

// Offers the results the first `entries` of the row with number `row`.
template <size_t kWays, size_t kPlanes>
OTRO_INLINE void scan_row(const uint8_t* planes, size_t entries, const V8 (&rows)[kWays],
                          const V8 (&columns)[kWays], V8 (&results)[kWays][kPlanes], V8 row) {
  OTRO_UNROLL
  for (size_t part = 0; part < kRowEntries / kPartEntries; ++part) {
    if (part > 0 && part * kPartEntries >= entries) break;
    Selector selectors[kWays];
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      selectors[way] = select_part(rows[way] == row, columns[way], part);
    }
    OTRO_UNROLL
    for (size_t plane = 0; plane < kPlanes; ++plane) {
      const Part offered = load_part(planes + plane * kRowEntries + part * kPartEntries);
      OTRO_UNROLL
      for (size_t way = 0; way < kWays; ++way) {
        results[way][plane] = pick(results[way][plane], selectors[way], offered);
      }
    }
  }
}

// Offers the results all of `table`, whose first row has the number `row`.
template <size_t kWays, size_t kPlanes>
OTRO_INLINE void scan_rows(TableView table, V8 row, const V8 (&rows)[kWays],
                           const V8 (&columns)[kWays], V8 (&results)[kWays][kPlanes]) {
  if (kPartEntries < kRowEntries && table.entries < kRowEntries) {
    return scan_row(table.rows, table.entries, rows, columns, results, row);
  }
  // A test between the parts of each row would cost more than the padding of the last.
  for (size_t at = 0; at < table.entries; at += kRowEntries, row = row + splat8(1)) {
    scan_row(table.rows + at * kPlanes, kRowEntries, rows, columns, results, row);
  }
}

// Offers the results up to `most` entries from `first`, the start of a row. They must be in one
// page.
template <size_t kWays, size_t kPlanes>
OTRO_INLINE void scan_range(TableView table, size_t first, size_t most,
                            const Index (&indices)[kWays], V8 (&results)[kWays][kPlanes]) {
  V8 rows[kWays];
  V8 columns[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const Mask8 in_page = indices[way].page == splat8(first / kPageEntries);
    rows[way] = select(in_page, indices[way].row, splat8(0xFF));
    columns[way] = indices[way].column;
  }
  scan_rows({table.rows + first * kPlanes, HWY_MIN(table.entries - first, most)},
            splat8(first % kPageEntries / kRowEntries), rows, columns, results);
}

template <size_t kWays, size_t kPlanes>
OTRO_INLINE void scan_table(TableView table, const Index (&indices)[kWays],
                            V8 (&results)[kWays][kPlanes]) {
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    OTRO_UNROLL
    for (V8& result : results[way]) result = unpicked(indices[way].column);
  }
  for (size_t first = 0; first < table.entries; first += kPageEntries) {
    scan_range(table, first, kPageEntries, indices, results);
  }
}

// The table must not be empty. Columns past its entries give any value.
template <size_t kPlanes>
OTRO_INLINE void read_first_row(TableView table, V8 column, V8 (&result)[kPlanes]) {
  const V8 rows[] = {splat8(0)};
  const V8 columns[] = {column};
  V8 results[1][kPlanes];
  OTRO_UNROLL
  for (V8& plane : results[0]) plane = unpicked(column);
  scan_row(table.rows, table.entries, rows, columns, results, splat8(0));
  OTRO_UNROLL
  for (size_t plane = 0; plane < kPlanes; ++plane) result[plane] = results[0][plane];
}

template <size_t kCount>
struct Ways {};

// Covers `count` positions by calls of step(Ways<n>, first), each for n vectors of bytes.
template <class Step>
OTRO_INLINE void in_scan_groups(size_t count, Step step) {
  size_t first = 0;
  for (; first + (kScanWays - 1) * kLanes8 < count; first += kScanWays * kLanes8) {
    step(Ways<kScanWays>(), first);
  }
  if (kScanWays > 2 && first + kLanes8 < count) {
    step(Ways<2>(), first);
    first += 2 * kLanes8;
  }
  if (first < count) step(Ways<1>(), first);
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
