#include "ct/table.h"

#include <bit>
#include <functional>
#include <numeric>
#include <vector>

#include "ct/declassify.h"
#include "ct/sorted_gather.h"

namespace otro::ct {
namespace {

size_t byte_offset(size_t entry, size_t plane, size_t planes) {
  return (entry / kRowEntries * planes + plane) * kRowEntries + entry % kRowEntries;
}

size_t planes_needed(std::span<const uint32_t> values) {
  const uint32_t bits = std::accumulate(values.begin(), values.end(), 1U, std::bit_or());
  return divide_up(std::bit_width(bits), 8);
}

// Sorting costs each index about as much as 120 permutes, and moving the table's rows needs many
// indices to share it.
bool sorting_pays(const Table& table, size_t count) {
  const bool is_wide = active_isa() == Isa::kAvx512;
  const size_t permutes = table.bytes.size() / (is_wide ? 128 * 64 : 16 * 32);
  return permutes >= 120 && count >= (is_wide ? 4096U : 512U);
}

}  // namespace

Table::Table(std::span<const uint64_t> values, size_t plane_count)
    : entries(static_cast<uint32_t>(values.size())), planes(static_cast<uint8_t>(plane_count)) {
  struct alignas(kVectorBytes) Row {
    uint8_t bytes[kRowEntries];
  };
  const auto rows = std::make_shared<std::vector<Row>>(divide_up(entries, kRowEntries) * planes);
  const std::span laid_out(reinterpret_cast<uint8_t*>(rows->data()), rows->size() * kRowEntries);
  for (size_t entry = 0; entry < entries; ++entry) {
    for (size_t plane = 0; plane < planes; ++plane) {
      laid_out[byte_offset(entry, plane, planes)] =
          static_cast<uint8_t>(values[entry] >> 8 * plane);
    }
  }
  bytes = Array<uint8_t>(laid_out, rows);
}

Table::Table(std::span<const uint32_t> values)
    : Table(std::vector<uint64_t>(values.begin(), values.end()), planes_needed(values)) {}

uint32_t Table::at(size_t index) const {
  uint32_t value = 0;
  for (size_t plane = planes; index < entries && plane-- > 0;) {
    value = value << 8 | bytes[byte_offset(index, plane, planes)];
  }
  return value;
}

bool Table::is_sound() const {
  return planes >= 1 && bytes.size() == round_up(entries, kRowEntries) * planes;
}

void gather(const Table& table, const Word* indices, size_t count, Word* values) {
  if (sorting_pays(table, count)) return gather_by_sorting(table, indices, count, values);
  run(Gather{table.view(), table.planes, indices, values, count});
}

void gather_unprotected(const Table& table, const Word* indices, size_t count, Word* values) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t index = declassify(indices[i], Reason::kUnprotected);
    if (index < table.entries) {
      const uint8_t* entry = &table.bytes[byte_offset(index, 0, table.planes)];
      record(Touch::kRead, table.region(Place::here()), entry, 1);
    }
    values[i] = table.at(index);
  }
}

}  // namespace otro::ct
