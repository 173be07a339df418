#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/array.h"
#include "ct/buffer.h"
#include "ct/crossed_rows.h"
#include "ct/recorder.h"

namespace otro::ct {

// Entries that one wide permute reaches on AVX-512. Every instruction set uses the same layout.
constexpr size_t kRowEntries = 128;

struct TableView {
  const uint8_t* rows;
  size_t entries;
};

// A public array that secrets may index, because every look-up reads all of it.
// Each row holds byte 0 of its entries, then byte 1, and so on: one plane for each byte.
struct Table {
  Table() = default;
  Table(std::span<const uint64_t> values, size_t plane_count);
  // With as few planes as the values need. A large one also gets crossed blocks.
  explicit Table(std::span<const uint32_t> values);

  // For one scan of it.
  TableView view(Place place = Place::here()) const {
    record(Touch::kScan, region(place), bytes.data(), bytes.size());
    return {bytes.data(), entries};
  }
  Region region(Place place) const { return {bytes.data(), bytes.size(), entries, place}; }

  // For the sorted gather, which copies out blocks of 2^block_bits() entries.
  int block_bits() const;
  RowShape blocks() const;
  const uint8_t* crossed_view(Place place = Place::here()) const;

  // For a public index, and up to four planes.
  uint32_t at(size_t index) const;

  // The entry that a byte of the table belongs to.
  static size_t entry_at(size_t offset, size_t plane_count) {
    return offset / (plane_count * kRowEntries) * kRowEntries + offset % kRowEntries;
  }

  void fields(auto& archive) { archive(bytes, crossed, entries, planes); }
  bool is_sound() const;

  Array<uint8_t> bytes;
  Array<uint8_t> crossed;  // The same bytes as crossed blocks, or none.
  uint32_t entries = 0;
  uint8_t planes = 1;
};

// values[i] = table[indices[i]], for up to four planes. An index past the end gives an arbitrary
// value. Runs on to a multiple of kVectorBytes items, and may work in place.
struct Gather {
  TableView table;
  size_t planes;
  const Word* indices;
  Word* values;
  size_t count;
  OTRO_DECLARE_KERNEL;
};

// Copies the indices, each at most `last`. Runs on to a whole vector, and may work in place.
struct LimitIndices {
  const Word* indices;
  size_t count;
  uint32_t last;
  Word* limited;
  OTRO_DECLARE_KERNEL;
};

void gather(const Table& table, const Word* indices, size_t count, Word* values);

// The same result by direct indexing, which shows the host every index. For the plain engine.
void gather_unprotected(const Table& table, const Word* indices, size_t count, Word* values);

}  // namespace otro::ct
