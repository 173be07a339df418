#include "decode/speller_builder.h"

#include <bit>
#include <ranges>

#include "base/fail.h"
#include "decode/rules.h"

namespace otro::decode {
namespace {

// What follows a string's head.
struct Rest {
  Rest(std::string_view text, uint32_t group_number, uint32_t string_index)
      : bytes(text), group(group_number), index(string_index) {
    text.copy(reinterpret_cast<char*>(&key), sizeof key);
    key = std::byteswap(key);
  }

  // Each comes after those of its group that it starts.
  bool operator<(const Rest& other) const {
    if (group != other.group) return group < other.group;
    return key != other.key ? key > other.key : bytes > other.bytes;
  }

  std::string_view bytes;
  uint64_t key = 0;  // The first eight bytes, which settle most comparisons.
  uint32_t group;
  uint32_t index;
};

uint32_t head_of(std::string_view string, EntryLayout layout) {
  const uint32_t first = static_cast<uint8_t>(string[0]);
  return first <= layout.head_mask() ? first : 0;
}

}  // namespace

size_t Speller::Builder::add(std::string_view bytes, bool is_fallback, uint32_t group) {
  std::string& string = strings_.emplace_back(std::string(bytes), group).bytes;
  if (is_fallback) string += kAfterFallback;
  has_empty_string_ |= string.empty();
  if (string.empty()) string = kPadding;
  if (string.size() > kMostBytes) refuse("a token of ", bytes.size(), " bytes");
  longest_ = std::max(longest_, string.size());
  return string.size();
}

std::vector<uint32_t> Speller::Builder::lay_out_words(EntryLayout layout) {
  std::vector<Rest> sorted;
  sorted.reserve(strings_.size());
  for (const auto& [index, string] : std::views::enumerate(strings_)) {
    const std::string_view bytes = string.bytes;
    if (bytes.empty()) continue;
    sorted.emplace_back(bytes.substr(head_of(bytes, layout) != 0), string.group, index);
  }
  std::ranges::sort(sorted, std::less());

  std::vector<uint32_t> words(kPlaceWords);
  group_of_place_ = {0};
  std::optional<std::string_view> stored;
  size_t address = 0;
  for (const auto& [rest, key, group, index] : sorted) {
    if (group != group_of_place_.back()) {
      words.resize(round_up(words.size(), kPlaceWords));
      stored.reset();
    }
    if (!stored || !stored->starts_with(rest)) {
      stored = rest;
      address = words.size();
      words.resize(address + std::max<size_t>(divide_up(rest.size(), kWordBytes), 1));
      std::ranges::copy(rest, reinterpret_cast<char*>(&words[address]));
      group_of_place_.resize(divide_up(words.size(), kPlaceWords), group);
    }
    strings_[index].address = address;
  }
  return words;
}

Speller Speller::Builder::finish() {
  const uint32_t size_bits = std::bit_width(longest_ - 1);
  EntryLayout layout{EntryLayout::kHeadBits, EntryLayout::kHeadBits + size_bits};
  std::vector<uint32_t> words = lay_out_words(layout);
  if (words.size() > UINT32_MAX >> layout.address_shift) {
    layout = {0, size_bits};
    words = lay_out_words(layout);
  }
  if (words.size() > kMostWords) refuse("a vocabulary of over 16 MiB");

  std::vector<uint32_t> entries(strings_.size());
  for (const auto& [entry, string] : std::views::zip(entries, strings_)) {
    if (string.bytes.empty()) continue;
    entry = string.address << layout.address_shift |
            (string.bytes.size() - 1) << layout.size_shift | head_of(string.bytes, layout);
  }
  Speller speller;
  speller.entries_ = ct::Table(entries);
  speller.words_ = ct::Table(words);
  speller.layout_ = layout;
  speller.most_words_ = divide_up(longest_, kWordBytes);
  speller.has_empty_string_ = has_empty_string_;
  return speller;
}

}  // namespace otro::decode
