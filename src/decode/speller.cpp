#include "decode/speller.h"

#include "ct/as_one.h"
#include "ct/compact.h"

namespace otro::decode {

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

void Speller::find_entries(ct::Words& indices, Access access) const {
  const Reader read = indices.size() == 1 ? access.read_nearby : access.read;
  read(entries_, indices.data(), indices.size(), indices.data());
  indices.clear_overrun();
}

void Speller::describe(const ct::Words& entries, ct::Word* sizes, ct::Word* places) const {
  ct::run(DescribeEntries{entries.data(), entries.size(), layout_, sizes, places});
}

Speller::Spelling Speller::from_entries(ct::Words entries, size_t capacity) const {
  const bool is_one_string = entries.size() == 1;
  ct::compact(entries);
  ct::Words counts(entries.size());
  ct::run(CountWords{entries.data(), entries.size(), layout_, counts.data()});
  ct::spread(entries, std::move(counts), capacity);

  Spelling spelling{ct::Words(capacity), 0, std::move(entries), is_one_string};
  ct::run(ListAddresses{spelling.addresses.data(), capacity, layout_, spelling.words.data(),
                        &spelling.first_count});
  return spelling;
}

void Speller::find_words(std::span<Spelling> spellings, Access access) const {
  const bool is_nearby = spellings.size() == 1 && spellings.front().is_one_string;
  ct::as_one(spellings, &Spelling::addresses, [&](ct::Words& all) {
    (is_nearby ? access.read_nearby : access.read)(words_, all.data(), all.size(), all.data());
  });
  for (Spelling& spelling : spellings) {
    const ct::Words stored = std::move(spelling.addresses);
    ct::run(JoinHeads{stored.data(), stored.size(), spelling.words.data()});
  }
}

text::Cells Speller::Spelling::cells(const ct::Mask* follows_a_token) && {
  const ct::Words own = std::move(words);
  text::Cells bytes(kWordBytes * own.size());
  ct::run(UnpackWords{own.data(), bytes.size(), &first_count, follows_a_token, bytes.data()});
  bytes.clear_overrun();
  return bytes;
}

}  // namespace otro::decode
