#include "decode/speller.h"

#include <bit>
#include <ranges>

#include "base/fail.h"
#include "ct/compact.h"
#include "decode/rules.h"

namespace otro::decode {
namespace {

// The first eight bytes, which settle most comparisons without a visit to the string.
uint64_t sort_key(std::string_view string) {
  uint64_t key = 0;
  string.copy(reinterpret_cast<char*>(&key), sizeof key);
  return std::byteswap(key);
}

}  // namespace

void Speller::Builder::add(std::string_view bytes, bool is_fallback) {
  std::string& string = strings_.emplace_back(bytes);
  if (is_fallback) string += kAfterFallback;
  if (string.empty()) string = kPadding;
  if (string.size() > kMostBytes) refuse("a token of ", bytes.size(), " bytes");
}

Speller Speller::Builder::finish() const {
  std::vector<std::tuple<uint64_t, std::string_view, uint32_t>> sorted;
  for (const auto& [index, string] : std::views::enumerate(strings_)) {
    if (!string.empty()) sorted.emplace_back(sort_key(string), string, index);
  }
  std::ranges::sort(sorted, std::greater());  // So each follows those that it starts.

  std::vector<uint32_t> entries(strings_.size());
  std::vector<uint32_t> words = {kPaddingWord};
  std::string_view stored;
  size_t address = 0;
  for (const auto& [key, string, index] : sorted) {
    if (!stored.starts_with(string)) {
      stored = string;
      address = words.size();
      words.resize(address + divide_up(string.size(), kWordBytes));
      std::ranges::copy(string, reinterpret_cast<char*>(&words[address]));
    }
    entries[index] = static_cast<uint32_t>(string.size() << kAddressBits | address);
  }
  if (words.size() > kAddressMask) refuse("a vocabulary of over 16 MiB");

  Speller speller;
  speller.entries_ = ct::Table(entries);
  speller.words_ = ct::Table(words);
  speller.most_words_ = divide_up(std::ranges::max(entries) >> kAddressBits, kWordBytes);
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
  ct::Words spare_bits(slots.size());
  ct::run(ListAddresses{slots.data(), slots.size(), spare_bits.data(), &spelt.first_count});
  read(words_, slots.data(), slots.size(), slots.data());
  ct::run(PadWords{slots.data(), slots.size(), spare_bits.data()});
  return spelt;
}

text::Cells Speller::spell(ct::Words indices, size_t word_capacity, const ct::Mask* follows_a_token,
                           Access access) const {
  const Reader read = indices.size() == 1 ? access.read_nearby : access.read;
  const Spelt spelt = access.blocks != nullptr
                          ? from_blocks(indices, word_capacity, *access.blocks)
                          : from_tables(std::move(indices), word_capacity, read);
  text::Cells cells(kWordBytes * word_capacity);
  ct::run(UnpackWords{spelt.words.data(), cells.size(), &spelt.first_count, follows_a_token,
                      cells.data()});
  cells.clear_overrun();
  return cells;
}

}  // namespace otro::decode
