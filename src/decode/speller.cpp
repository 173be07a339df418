#include "decode/speller.h"

#include "base/fail.h"
#include "ct/compact.h"
#include "decode/rules.h"

namespace otro::decode {

void Speller::Builder::add(std::string_view bytes, bool is_fallback) {
  const size_t address = words_.size();
  const size_t count = std::max<size_t>(1, divide_up(bytes.size(), kWordBytes));
  if (count >> (32 - kAddressBits) != 0) refuse("a token of ", bytes.size(), " bytes");
  if ((address + count) >> kAddressBits != 0) refuse("a vocabulary of over 16 MiB");
  entries_.push_back(static_cast<uint32_t>(count << kAddressBits | address));
  words_.resize(address + count, words_[0]);
  char* end = std::ranges::copy(bytes, reinterpret_cast<char*>(&words_[address])).out;
  if (is_fallback) *end = kAfterFallback;
}

Speller Speller::Builder::finish() const {
  Speller speller;
  speller.entries_ = ct::Table(entries_);
  speller.words_ = ct::Table(words_);
  speller.most_words_ = std::ranges::max(entries_) >> kAddressBits;
  return speller;
}

Speller::Spelt Speller::from_tables(ct::Words indices, size_t word_capacity, Reader read) const {
  Spelt spelt{std::move(indices), 0};
  ct::Words& slots = spelt.words;
  read(entries_, slots.data(), slots.size(), slots.data());
  slots.clear_overrun();
  ct::compact(slots);
  ct::Words counts(slots.size());
  ct::run(CountWords{slots.data(), slots.size(), counts.data()});
  ct::spread(slots, std::move(counts), word_capacity);
  ct::run(ListAddresses{slots.data(), slots.size(), &spelt.first_count});
  read(words_, slots.data(), slots.size(), slots.data());
  return spelt;
}

text::Cells Speller::spell(ct::Words indices, size_t word_capacity, const ct::Mask* follows_a_token,
                           Access access) const {
  const Spelt spelt = access.blocks != nullptr
                          ? from_blocks(indices, word_capacity, *access.blocks)
                          : from_tables(std::move(indices), word_capacity, access.read);
  text::Cells cells(kWordBytes * word_capacity);
  ct::run(UnpackWords{spelt.words.data(), cells.size(), &spelt.first_count, follows_a_token,
                      cells.data()});
  cells.clear_overrun();
  return cells;
}

}  // namespace otro::decode
