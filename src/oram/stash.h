#pragma once

#include "base/fork_safe.h"
#include "ct/table.h"

namespace otro::oram {

// The accesses of one epoch, in order: each one's index and the block that it read.
class Stash {
 public:
  Stash(size_t capacity, size_t block_count, size_t width);
  static size_t bytes_for(size_t capacity, size_t width);

  size_t size() const { return size_; }
  void clear() { size_ = 0; }

  // Appends the indices, and gives each the position of its first access: its own, unless it is a
  // repeat. It scans the whole stash.
  void append_indices(const ct::Word* indices, size_t count, ct::Word* first_accesses);
  // Stores `blocks` for those same accesses, and replaces each by the block of its first access.
  void exchange_blocks(const ct::Word* first_accesses, size_t count, ct::WordPlanes blocks);

 private:
  ct::Byte* word_table(size_t word) const;

  size_t capacity_;
  size_t digits_;
  size_t size_ = 0;
  UninheritedMemory memory_;
};

// The indices are kept in groups of eight, as one table of 16 bytes for each hexadecimal digit:
// bit k of entry d says that the group's index k has d there. A shuffle for each digit then
// compares a whole vector of queries with all eight.
constexpr size_t kGroupSize = 8;
constexpr size_t kDigitValues = 16;
constexpr size_t kMaxDigits = 6;

struct AppendIndices {
  const ct::Word* indices;
  size_t count;
  size_t first_position;
  size_t digits;
  ct::Byte* groups;
  OTRO_DECLARE_KERNEL;
};

struct FindFirstAccesses {
  const ct::Byte* groups;
  size_t group_count;
  size_t digits;  // kMaxDigits, or one fewer.
  const ct::Word* indices;
  size_t count;
  ct::Word* positions;
  OTRO_DECLARE_KERNEL;
};

// Writes words into a four-plane ct::Table.
struct AppendWords {
  const ct::Word* words;
  size_t count;
  size_t first_position;
  ct::Byte* table;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::oram
