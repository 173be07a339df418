#include "decode/speller.h"

#include "ct/compact.h"

namespace otro::decode {
namespace {

Reader reader_for(size_t strings, Access access) {
  return strings == 1 ? access.read_nearby : access.read;
}

}  // namespace

bool Speller::is_sound() const {
  return most_words_ <= divide_up(kMostBytes, kWordBytes) &&
         layout_.size_shift <= std::min(EntryLayout::kHeadBits, layout_.address_shift) &&
         layout_.address_shift < 32 && layout_.size_mask() <= kMostBytes;
}

// A string's last word gives a byte or more, unless the string is empty. The first string may lose
// all its bytes.
size_t Speller::most_words(size_t count, size_t bytes) const {
  const size_t spare_bytes = count * (has_empty_string_ ? kWordBytes : kWordBytes - 1);
  return std::min(count * most_words_, (bytes + spare_bytes) / kWordBytes + most_words_);
}

ct::Words Speller::entries_of(const ct::Words& indices, Access access) const {
  ct::Words entries(indices.size());
  reader_for(indices.size(), access)(entries_, indices.data(), indices.size(), entries.data());
  entries.clear_overrun();
  return entries;
}

void Speller::describe(const ct::Words& entries, ct::Word* sizes, ct::Word* places) const {
  ct::run(DescribeEntries{entries.data(), entries.size(), layout_, sizes, places});
}

Speller::Spelt Speller::from_entries(ct::Words entries, size_t capacity, Access access) const {
  const Reader read = reader_for(entries.size(), access);
  ct::compact(entries);
  ct::Words counts(entries.size());
  ct::run(CountWords{entries.data(), entries.size(), layout_, counts.data()});
  ct::Words slots = std::move(entries);
  ct::spread(slots, std::move(counts), capacity);

  Spelt spelt{ct::Words(capacity), 0};
  ct::run(ListAddresses{slots.data(), capacity, layout_, spelt.words.data(), &spelt.first_count});
  read(words_, slots.data(), capacity, slots.data());
  ct::run(JoinHeads{slots.data(), capacity, spelt.words.data()});
  return spelt;
}

text::Cells Speller::Spelt::cells(const ct::Mask* follows_a_token) const {
  text::Cells bytes(kWordBytes * words.size());
  ct::run(UnpackWords{words.data(), bytes.size(), &first_count, follows_a_token, bytes.data()});
  bytes.clear_overrun();
  return bytes;
}

}  // namespace otro::decode
