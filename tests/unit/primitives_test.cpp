// Each oblivious primitive beside the obvious way to do the same.

#include <gtest/gtest.h>

#include <format>
#include <map>
#include <numeric>
#include <random>
#include <ranges>

#include "ct/compact.h"
#include "ct/crossed_rows.h"
#include "ct/hops.h"
#include "ct/nearby_gather.h"
#include "ct/sort.h"
#include "ct/sorted_gather.h"
#include "ct/table.h"
#include "lookup/longest_match.h"
#include "lookup/sparse_map.h"
#include "text/cells.h"

namespace otro {
namespace {

using Numbers = std::vector<uint32_t>;

class Primitives : public testing::TestWithParam<size_t> {
 protected:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }

  Numbers numbers(size_t count, size_t limit) {
    Numbers result(count);
    for (uint32_t& number : result) number = below(limit);
    return result;
  }

  static ct::Words secret(const Numbers& numbers) {
    ct::Words words(numbers.size());
    std::ranges::copy(numbers, words.data());
    return words;
  }

  static Numbers revealed(const ct::Words& words) {
    return {&words.data()->raw, &words.data()[words.size()].raw};
  }

  std::mt19937 random_{7};
};

INSTANTIATE_TEST_SUITE_P(Sizes, Primitives,
                         testing::Values(1, 15, 16, 17, 64, 129, 257, 1000, 40000));

TEST_P(Primitives, GatherIndexesTablesOfEveryWidth) {
  for (const int bits : {8, 16, 24, 32}) {
    const Numbers values = numbers(GetParam(), size_t{1} << bits);
    Numbers expected = numbers(1 + below(700), values.size());
    ct::Words words = secret(expected);
    ct::gather(ct::Table(values), words.data(), words.size(), words.data());
    for (uint32_t& index : expected) index = values[index];
    EXPECT_EQ(revealed(words), expected);
  }
}

TEST_P(Primitives, ChooseRowsTakesAnyRowsInAnyOrder) {
  const ct::RowShape shape{1 + GetParam() % 256, ct::kVectorBytes * (1 + below(3))};
  const size_t row_words = shape.row_bytes / sizeof(ct::Word);
  const Numbers rows = numbers(shape.padded_bytes() / sizeof(ct::Word), size_t{1} << 32);
  ct::Bytes crossed(shape.padded_bytes());
  ct::run(ct::CrossRows{rows.data(), shape, crossed.data()});

  ct::Bytes choices(1 + below(40));
  Numbers expected;
  for (size_t i = 0; i < choices.size(); ++i) {
    choices[i] = static_cast<uint8_t>(below(shape.rows));
    expected.append_range(std::span(rows).subspan(choices[i].raw * row_words, row_words));
  }
  expected.resize(expected.size() + row_words);  // Nothing is written past the last.
  ct::Words chosen(expected.size());
  ct::run(ct::ChooseRows{crossed.data(), shape, choices.data(), choices.size(), chosen.data(),
                         shape.row_bytes});
  EXPECT_EQ(revealed(chosen), expected);
}

TEST_P(Primitives, GatherBySortingTakesSpreadAndBunchedIndices) {
  for (const auto& [entries, bits] :
       {std::pair{12288, 32}, {16385, 24}, {30000, 16}, {65536, 8}, {65537, 32}, {300000, 8}}) {
    const Numbers values = numbers(entries, size_t{1} << bits);
    const ct::Table table(values);
    ASSERT_FALSE(table.crossed.empty());
    const Numbers favourites = numbers(3, entries);
    for (const size_t one_in : {1, 2, 300}) {
      Numbers expected = numbers(GetParam(), entries);
      for (uint32_t& index : expected) index = below(one_in) == 0 ? index : favourites[below(3)];
      ct::Words words = secret(expected);
      ct::gather_by_sorting(table, words.data(), words.size(), words.data());
      for (uint32_t& index : expected) index = values[index];
      EXPECT_EQ(revealed(words), expected);
    }
  }
}

TEST_P(Primitives, GatherNearbyTakesRunsAnywhere) {
  const Numbers values = numbers(GetParam(), size_t{1} << 32);
  const ct::Table table(values);
  for (int trial = 0; trial < 100; ++trial) {
    const size_t count = 1 + below(std::min<size_t>(values.size(), 256));
    const size_t first = trial == 0 ? values.size() - count : below(values.size() - count + 1);
    ct::Words words = secret(Numbers(std::from_range, std::views::iota(first, first + count)));
    ct::gather_nearby(table, words.data(), count, words.data());
    EXPECT_EQ(revealed(words), Numbers(std::from_range, std::span(values).subspan(first, count)));
  }
}

TEST_P(Primitives, CompactClosesHoles) {
  for (const size_t one_in : {1, 2, 50}) {
    Numbers expected = numbers(GetParam(), 1000);
    for (uint32_t& item : expected) item = below(one_in) == 0 ? item : 0;
    ct::Words words = secret(expected);
    std::erase(expected, 0);
    EXPECT_EQ(ct::compact(words).raw, expected.size());
    expected.resize(GetParam());
    EXPECT_EQ(revealed(words), expected);
  }
}

TEST_P(Primitives, SpreadMakesRoomAndLosesWhatOverflows) {
  for (const size_t capacity : {GetParam() / 2, 2 * GetParam(), 5 * GetParam()}) {
    Numbers items(GetParam());
    std::ranges::iota(items, 1);
    Numbers widths;
    Numbers expected;
    for (const uint32_t item : items) {
      widths.push_back(1 + below(4));
      expected.push_back(item);
      expected.resize(expected.size() + widths.back() - 1);
    }
    expected.resize(capacity);
    ct::Words words = secret(items);
    ct::spread(words, secret(widths), capacity);
    EXPECT_EQ(revealed(words), expected);
  }
}

TEST_P(Primitives, KeepHopsClearsWhatItPassesOver) {
  for (const size_t limit : {2, 5, 129}) {
    const Numbers lengths = numbers(GetParam(), limit);
    Numbers expected(lengths.size());
    for (ptrdiff_t i = std::ssize(lengths) - 1; i >= 0; i -= std::max(lengths[i], 1U)) {
      expected[i] = lengths[i];
    }
    ct::Bytes bytes(lengths.size());
    std::ranges::copy(lengths, &bytes.data()->raw);
    ct::run(ct::KeepHops{bytes.data(), bytes.size()});
    EXPECT_EQ(Numbers(&bytes.data()->raw, &bytes[bytes.size()].raw), expected);
  }
}

TEST_P(Primitives, SumSaturates) {
  const uint64_t total = GetParam() * uint64_t{3'000'000};
  EXPECT_EQ(ct::sum(secret(Numbers(GetParam(), 3'000'000))).raw,
            std::min<uint64_t>(total, ct::kSumLimit));
}

TEST_P(Primitives, SortMovesValuesWithKeys) {
  Numbers order(round_up(GetParam(), ct::kSortUnit));
  std::ranges::iota(order, 0);
  const Numbers sorted = order;
  std::ranges::shuffle(order, random_);
  const Numbers values = numbers(order.size(), 1000);
  Numbers expected(order.size());
  for (size_t i = 0; i < order.size(); ++i) expected[order[i]] = values[i];
  ct::Words keys = secret(order);
  ct::Words moved = secret(values);
  ct::sort(keys.data(), {moved.data(), 0, 1}, order.size());
  EXPECT_EQ(revealed(keys), sorted);
  EXPECT_EQ(revealed(moved), expected);
}

TEST_P(Primitives, DivisorIsExact) {
  const ct::Divisor divisor(static_cast<uint32_t>(GetParam() + 1));
  for (const uint32_t a : {0U, divisor.value - 1, divisor.value, below(UINT32_MAX), UINT32_MAX}) {
    EXPECT_EQ(divisor.quotient(a).raw, a / divisor.value);
  }
}

TEST_P(Primitives, SparseMapGivesZeroPastItsEnd) {
  Numbers values = numbers(GetParam(), 3);
  const lookup::SparseMap map(values);
  values.resize(2 * GetParam() + 2000);
  Numbers expected = numbers(3000, values.size());
  ct::Words words = secret(expected);
  map.look_up(words.data(), words.size(), words.data());
  for (uint32_t& key : expected) key = values[key];
  EXPECT_EQ(revealed(words), expected);
}

TEST_P(Primitives, LongestMatchesAreExact) {
  std::string text(GetParam(), ' ');
  for (char& letter : text) letter = "aab"[below(3)];
  std::map<std::string_view, uint32_t> values;
  std::vector<lookup::Phrase> patterns;
  for (const uint32_t start : numbers(1 + text.size() / 20, text.size())) {
    const auto pattern = std::string_view(text).substr(start, 1 + below(start % 3 == 0 ? 128 : 12));
    if (values.emplace(pattern, start << 8).second) patterns.push_back({pattern, start << 8});
  }
  const auto* bytes = reinterpret_cast<const ct::Byte*>(text.data());
  lookup::LongestMatches matches(
      lookup::PhraseTables(patterns),
      text::to_piece_text(text::from_bytes(bytes, text.size(), UINT32_MAX)));
  for (size_t end = 1; end <= text.size(); ++end) {
    size_t length = std::min(end, lookup::kMaxPhraseBytes);
    const auto tail = [&] { return std::string_view(text).substr(end - length, length); };
    while (length > 0 && !values.contains(tail())) --length;
    ASSERT_EQ(matches.view().length(end - 1).raw, length);
    ASSERT_EQ(matches.view().value(end - 1).raw, length > 0 ? values[tail()] : 0);
  }
}

TEST(LongestMatches, TellApartPhrasesThatDifferInOneBit) {
  for (size_t bit = 0; bit < 32; ++bit) {
    std::string other = "<ab>";
    other[bit / 8] ^= 1 << bit % 8;
    const lookup::Phrase phrases[] = {{"<ab>", 1}, {other, 2}};
    const auto* bytes = reinterpret_cast<const ct::Byte*>(other.data());
    lookup::LongestMatches matches(lookup::PhraseTables(phrases),
                                   text::to_piece_text(text::from_bytes(bytes, 4, 4)));
    EXPECT_EQ(matches.view().value(3).raw, 2);
  }
}

TEST(LongestMatches, TakeMorePhrasesThanOneLevelHolds) {
  std::vector<std::string> texts;
  texts.reserve(70'001);
  for (uint32_t i = 0; i < 70'000; ++i) texts.push_back(std::format("<|s_{}|>", 100'000 + i));
  texts.emplace_back("0|>");
  std::vector<lookup::Phrase> phrases;
  for (const auto& [i, text] : std::views::enumerate(texts)) phrases.emplace_back(text, i);
  const lookup::PhraseTables tables(phrases);
  for (const uint32_t i : {0, 34'999, 35'000, 69'999, 70'000}) {
    const auto* bytes = reinterpret_cast<const ct::Byte*>(texts[i].data());
    lookup::LongestMatches matches(
        tables, text::to_piece_text(text::from_bytes(bytes, texts[i].size(), UINT32_MAX)));
    EXPECT_EQ(matches.view().length(texts[i].size() - 1).raw, texts[i].size());
    EXPECT_EQ(matches.view().value(texts[i].size() - 1).raw, i);
  }
}

}  // namespace
}  // namespace otro
