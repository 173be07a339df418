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

text::Cells Speller::spell(ct::Words indices, size_t word_capacity, const ct::Mask* follows_a_token,
                           Reader read) const {
  ct::Words slots = std::move(indices);
  read(entries_, slots.data(), slots.size(), slots.data());
  slots.clear_overrun();
  ct::compact(slots);
  ct::Words counts(slots.size());
  ct::run(CountWords{slots.data(), slots.size(), counts.data()});
  ct::spread(slots, std::move(counts), word_capacity);

  ct::Word first_token_words;
  ct::run(ListAddresses{slots.data(), slots.size(), follows_a_token, &first_token_words});
  read(words_, slots.data(), slots.size(), slots.data());
  text::Cells cells(kWordBytes * slots.size());
  ct::run(UnpackWords{slots.data(), cells.size(), &first_token_words, cells.data()});
  cells.clear_overrun();
  return cells;
}

}  // namespace otro::decode
