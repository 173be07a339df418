#include "lookup/candidate_tables.h"

#include <algorithm>
#include <array>
#include <bit>

namespace otro::lookup {
namespace {

// A smaller shelf saves less than folding and unfolding cost.
constexpr size_t kLeastFolded = 250;
// One pattern in this many helps to choose the marks.
constexpr size_t kSampleStep = 16;

using Members = std::vector<uint32_t>;

// The patterns of one length, by shelf. The unfolded ones come first.
struct Shelving {
  std::vector<Members> shelves = {{}};
  uint8_t folded_set = 0;
};
using Shelvings = std::array<Shelving, kMaxPatternBytes + 1>;

Marks marks_for(const std::vector<Pattern>& patterns) {
  std::vector<std::string_view> sample;
  for (size_t i = 0; i < patterns.size(); i += kSampleStep) sample.push_back(patterns[i].text);
  return choose_marks(sample);
}

Shelvings shelve(const std::vector<Pattern>& patterns, const Marks& marks) {
  Shelvings shelvings;
  std::vector<uint8_t> takers(patterns.size());
  for (uint32_t i = 0; i < patterns.size(); ++i) {
    shelvings.at(patterns[i].text.size()).shelves[0].push_back(i);
    takers[i] = shelves_that_take(patterns[i].text, marks);
  }
  for (auto& [shelves, folded_set] : shelvings) {
    if (shelves[0].size() > kMaxKeys) fail("the vocabulary has too many tokens of one length");
    for (unsigned shelf = 1; shelf < 1 << kShelves; shelf *= 2) {
      const auto left = [&](uint32_t i) { return (takers[i] & shelf) == 0; };
      const auto taken = std::ranges::stable_partition(shelves[0], left);
      if (taken.size() < kLeastFolded) continue;
      Members members(taken.begin(), taken.end());
      shelves[0].resize(shelves[0].size() - members.size());
      shelves.push_back(std::move(members));
      folded_set |= shelf;
    }
  }
  return shelvings;
}

class LevelBuilder {
 public:
  LevelBuilder(const std::vector<Pattern>& patterns, Lane multiplier)
      : patterns_(patterns), multiplier_(multiplier), slot_of_(patterns.size()) {}

  // The shorter levels must have been built.
  std::optional<Level> build(size_t length, const Shelving& shelving) {
    Level level;
    level.length = static_cast<uint8_t>(length);
    level.folded_set = shelving.folded_set;
    size_t first_slot = 0;
    for (const Members& members : shelving.shelves) {
      auto hashed = length == 1 ? by_byte(members) : by_hash(members);
      if (!hashed || first_slot + hashed->hash.slots > kMaxSlots) return std::nullopt;
      Shelf& shelf = first_slot == 0 ? level.unfolded : level.folded.emplace_back();
      shelf = fill_shelf(members, std::move(*hashed), first_slot, level.suffix_lengths);
      first_slot += round_up(shelf.hash.slots, 256);
    }
    return level;
  }

 private:
  std::optional<HashedKeys> by_byte(const Members& members) const {
    HashedKeys hashed{{.slots = 256}, {}};
    for (const uint32_t i : members) {
      hashed.slot_of_key.push_back(static_cast<uint8_t>(patterns_[i].text[0]));
    }
    return hashed;
  }

  std::optional<HashedKeys> by_hash(const Members& members) const {
    std::vector<StringHash<Lane>> hashes(members.size());
    for (size_t i = 0; i < members.size(); ++i) {
      const std::string_view text = patterns_[members[i]].text;
      for (size_t at = text.size(); at-- > 0;) {
        hashes[i].prepend({static_cast<uint8_t>(text[at])}, multiplier_);
      }
    }
    return find_perfect_hash(hashes, multiplier_);
  }

  Shelf fill_shelf(const Members& members, HashedKeys hashed, size_t first_slot,
                   uint32_t& suffix_lengths) {
    std::vector<uint64_t> links(hashed.hash.slots);
    std::vector<uint64_t> values(hashed.hash.slots);
    for (size_t i = 0; i < members.size(); ++i) {
      const Pattern& pattern = patterns_[members[i]];
      const uint32_t slot = hashed.slot_of_key[i];
      slot_of_[members[i]] = static_cast<uint16_t>(first_slot + slot);
      values[slot] = pattern.number | uint64_t{pattern.extra} << 16;
      links[slot] = pattern.whole_piece_only ? kWholePieceOnly : 0;
      if (pattern.text.size() == 1) continue;
      const size_t suffix_length = patterns_[pattern.suffix].text.size();
      suffix_lengths |= 1U << suffix_length;
      links[slot] |= suffix_length | uint64_t{slot_of_[pattern.prefix]} << 8 * kPrefixSlotLow |
                     uint64_t{slot_of_[pattern.suffix]} << 8 * kSuffixSlotLow;
    }
    return {std::move(hashed.hash),
            {links, kLinkPlanes},
            {values, kValuePlanes},
            static_cast<uint8_t>(first_slot >> 8)};
  }

  const std::vector<Pattern>& patterns_;
  Lane multiplier_;
  std::vector<uint16_t> slot_of_;
};

}  // namespace

CandidateTables::CandidateTables(std::vector<Pattern> patterns) {
  complete_halves(patterns);
  const Marks chosen = marks_for(patterns);
  marks = ct::Table(std::vector<uint32_t>(chosen.begin(), chosen.end()));
  const Shelvings shelvings = shelve(patterns, chosen);
  levels = with_some_multiplier([&](Lane multiplier) -> std::optional<std::vector<Level>> {
    LevelBuilder builder(patterns, multiplier);
    std::vector<Level> built;
    for (size_t length = 1; length <= kMaxPatternBytes; ++length) {
      if (length > 1 && shelvings[length].shelves.back().empty()) continue;
      auto level = builder.build(length, shelvings[length]);
      if (!level) return std::nullopt;
      built.push_back(std::move(*level));
    }
    return built;
  });
}

std::span<const Level> CandidateTables::levels_up_to(size_t length) const {
  return {levels.begin(), std::ranges::upper_bound(levels, length, {}, &Level::length)};
}

bool Level::is_sound() const {
  return length <= kMaxPatternBytes && uint64_t{suffix_lengths} >> length == 0 &&
         folded.size() == static_cast<size_t>(std::popcount(folded_set));
}

bool CandidateTables::is_sound() const {
  return marks.planes == 1 && !levels.empty() && levels[0].length == 1 &&
         std::ranges::adjacent_find(levels, std::greater_equal(), &Level::length) == levels.end();
}

}  // namespace otro::lookup
