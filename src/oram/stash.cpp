#include "oram/stash.h"

namespace otro::oram {
namespace {

size_t index_bytes(size_t capacity) { return capacity / kGroupSize * kMaxDigits * kDigitValues; }

}  // namespace

size_t Stash::bytes_for(size_t capacity, size_t width) {
  capacity = round_up(capacity, ct::kRowEntries);
  return index_bytes(capacity) + capacity * width * sizeof(ct::Word);
}

Stash::Stash(size_t capacity, size_t block_count, size_t width)
    : capacity_(round_up(capacity, ct::kRowEntries)),
      digits_(block_count >> 4 * (kMaxDigits - 1) == 0 ? kMaxDigits - 1 : kMaxDigits),
      memory_(bytes_for(capacity, width)) {}

ct::Byte* Stash::word_table(size_t word) const {
  return memory_.as<ct::Byte>() + index_bytes(capacity_) + word * capacity_ * sizeof(ct::Word);
}

void Stash::append_indices(const ct::Word* indices, size_t count, ct::Word* first_accesses) {
  auto* groups = memory_.as<ct::Byte>();
  ct::run(AppendIndices{indices, count, size_, digits_, groups});
  size_ += count;
  ct::run(FindFirstAccesses{groups, divide_up(size_, kGroupSize), digits_, indices, count,
                            first_accesses});
}

void Stash::exchange_blocks(const ct::Word* first_accesses, size_t count, ct::WordPlanes blocks) {
  for (size_t word = 0; word < blocks.count; ++word) {
    ct::run(AppendWords{blocks[word], count, size_ - count, word_table(word)});
    const ct::TableView table{reinterpret_cast<const uint8_t*>(word_table(word)), size_};
    ct::run(ct::Gather{table, sizeof(ct::Word), first_accesses, blocks[word], count});
  }
}

}  // namespace otro::oram
