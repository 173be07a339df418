#include <gtest/gtest.h>

#include <random>
#include <ranges>

#include "decode/speller_builder.h"

namespace otro::decode {
namespace {

std::string text_of(Speller::Spelling spelling) {
  const ct::Mask follows_a_token;
  const text::Cells cells = std::move(spelling).cells(&follows_a_token);
  std::string text;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].raw != 0) text += static_cast<char>(cells[i].raw);
  }
  return text;
}

std::string text_of(const Speller& speller, ct::Words entries, size_t words) {
  Speller::Spelling spelling = speller.from_entries(std::move(entries), words);
  speller.find_words({&spelling, 1}, {});
  return text_of(std::move(spelling));
}

// The longest string's size decides whether the entries have room for heads.
class Spellers : public testing::TestWithParam<size_t> {
 protected:
  Spellers() {
    std::mt19937 random(7);
    Speller::Builder builder;
    for (uint32_t i = 0; i < 30000; ++i) {
      std::string& string = strings_.emplace_back(i == 0 ? GetParam() : 1 + random() % 14, ' ');
      for (char& byte : string) byte = "\0 ab\x7F\x80\xE4"[random() % 7];
      builder.add(string, false, group_of(i));
    }
    speller_ = builder.finish();
    group_of_place_ = builder.take_group_of_place();
    std::ranges::copy(std::views::iota(0U, 30000U), entries_.extend(strings_.size()));
    speller_.find_entries(entries_, {});
  }

  static uint32_t group_of(uint32_t index) { return index % 8 == 0 ? index % 500 : 1; }

  std::vector<std::string> strings_;
  Speller speller_;
  std::vector<uint32_t> group_of_place_;
  ct::Words entries_{0};
};

INSTANTIATE_TEST_SUITE_P(Longest, Spellers, testing::Values(16, 17, Speller::kMostBytes));

TEST_P(Spellers, KeepHeadsWhereThereIsRoom) {
  size_t heads = 0;
  for (size_t i = 0; i < strings_.size(); ++i) {
    heads += strings_[i][0] == 'a' && entries_[i].raw % (1 << EntryLayout::kHeadBits) == 'a';
  }
  EXPECT_EQ(heads > 0, GetParam() < Speller::kMostBytes);
}

TEST_P(Spellers, SpellEveryString) {
  const std::string text(std::from_range, std::views::join(strings_));
  const size_t words = speller_.most_words(strings_.size(), text.size());
  EXPECT_EQ(text_of(speller_, std::move(entries_), words), text);
}

TEST_P(Spellers, GiveEachStringsSizeAndGroup) {
  ct::Words sizes(strings_.size());
  ct::Words places(strings_.size());
  speller_.describe(entries_, sizes.data(), places.data());
  for (uint32_t i = 0; i < strings_.size(); ++i) {
    ASSERT_EQ(sizes[i].raw, strings_[i].size());
    ASSERT_EQ(group_of_place_.at(places[i].raw), group_of(i));
  }
}

TEST_P(Spellers, PutEveryStringInItsBlock) {
  const oram::Blocks blocks = speller_.blocks();
  for (size_t i = 0; i < strings_.size(); i += 7) {
    Speller::Spelling spelling{ct::Words(blocks.words[i].raw - 1), 0};
    for (size_t word = 0; word < spelling.words.size(); ++word) {
      spelling.words[word] = blocks.words[(word + 1) * blocks.count + i] ^ Speller::kPaddingWord;
    }
    ASSERT_EQ(text_of(std::move(spelling)), strings_[i]);
  }
}

TEST(Speller, LeavesRoomForTheStringsThatWasteMost) {
  for (const std::string_view wasteful : {"", "a", "abcde"}) {
    Speller::Builder builder;
    builder.add(wasteful, false);
    builder.add("the last", false);
    const Speller speller = builder.finish();
    ct::Words indices(101);
    indices[100] = 1;
    const auto text =
        std::string(std::from_range, std::views::repeat(wasteful, 100) | std::views::join) +
        "the last";
    const size_t words = speller.most_words(indices.size(), text.size());
    speller.find_entries(indices, {});
    EXPECT_EQ(text_of(speller, std::move(indices), words), text);
  }
}

}  // namespace
}  // namespace otro::decode
