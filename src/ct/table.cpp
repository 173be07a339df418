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

constexpr size_t kLeastCrossedBytes = 48 << 10;

// Zeros, and where to write them.
std::pair<Array<uint8_t>, uint8_t*> aligned_rows(size_t bytes) {
  struct alignas(kVectorBytes) Row {
    uint8_t bytes[kRowEntries];
  };
  const auto rows = std::make_shared<std::vector<Row>>(bytes / kRowEntries);
  auto* first = reinterpret_cast<uint8_t*>(rows->data());
  return {Array<uint8_t>({first, bytes}, rows), first};
}

// In permutes. Sorting costs a few scans of the table, and something for each index.
bool sorting_pays(const Table& table, size_t count) {
  if (table.crossed.empty()) return false;
  const bool is_wide = active_isa() == Isa::kAvx512;
  const size_t scan = table.bytes.size() / (is_wide ? 128 : 16);
  const size_t scans = divide_up(count, vector_bytes(active_isa()));
  return scans * scan > (is_wide ? 12 * scan + 30 * count : 4 * scan + 70 * count);
}

}  // namespace

Table::Table(std::span<const uint64_t> values, size_t plane_count)
    : entries(static_cast<uint32_t>(values.size())), planes(static_cast<uint8_t>(plane_count)) {
  const auto [rows, laid_out] = aligned_rows(round_up(entries, kRowEntries) * planes);
  for (size_t entry = 0; entry < entries; ++entry) {
    for (size_t plane = 0; plane < planes; ++plane) {
      laid_out[byte_offset(entry, plane, planes)] =
          static_cast<uint8_t>(values[entry] >> 8 * plane);
    }
  }
  bytes = rows;
}

Table::Table(std::span<const uint32_t> values)
    : Table(std::vector<uint64_t>(values.begin(), values.end()), planes_needed(values)) {
  if (bytes.size() < kLeastCrossedBytes) return;
  std::vector<uint8_t> padded(blocks().padded_bytes());
  std::ranges::copy(bytes, padded.begin());
  const auto [rows, first] = aligned_rows(padded.size());
  run(CrossRows{padded.data(), blocks(), first});
  crossed = rows;
}

int Table::block_bits() const {
  constexpr size_t kMostBlocks = 128;
  return std::max(9, std::bit_width((entries - 1) / kMostBlocks));
}

RowShape Table::blocks() const {
  return {divide_up(entries, size_t{1} << block_bits()), size_t{planes} << block_bits()};
}

const uint8_t* Table::crossed_view(Place place) const {
  record(Touch::kScan, {crossed.data(), crossed.size(), entries, place}, crossed.data(),
         crossed.size());
  return crossed.data();
}

uint32_t Table::at(size_t index) const {
  uint32_t value = 0;
  for (size_t plane = planes; index < entries && plane-- > 0;) {
    value = value << 8 | bytes[byte_offset(index, plane, planes)];
  }
  return value;
}

bool Table::is_sound() const {
  return planes >= 1 && bytes.size() == round_up(entries, kRowEntries) * planes &&
         (crossed.empty() || crossed.size() == blocks().padded_bytes());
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
