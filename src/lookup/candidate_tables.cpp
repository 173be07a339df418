#include "lookup/candidate_tables.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace otro::lookup {
namespace {

// One pattern in this many helps to choose the marks.
constexpr size_t kSampleStep = 16;

using Members = std::vector<uint32_t>;

// The patterns of one length.
struct Shelving {
  bool is_empty() const { return unfolded.empty() && shelf_sets == decltype(shelf_sets){}; }

  Members unfolded;
  std::array<std::vector<Members>, kFolds> folded;
  std::array<uint8_t, kFolds> shelf_sets = {};
};
using Shelvings = std::array<Shelving, kMaxPatternBytes + 1>;

Shelvings by_length(const std::vector<Pattern>& patterns) {
  Shelvings shelvings;
  for (uint32_t i = 0; i < patterns.size(); ++i) {
    Members& members = shelvings.at(patterns[i].text.size()).unfolded;
    if (members.size() == kMaxKeys) fail("the vocabulary has too many tokens of one length");
    members.push_back(i);
  }
  return shelvings;
}

// Moves what it can to shelves of this kind, and returns their marks.
Marks fold(const std::vector<Pattern>& patterns, size_t kind, Shelvings& shelvings) {
  const FoldKind how = kFoldKinds[kind];
  std::vector<std::string_view> sample;
  for (const Shelving& shelving : shelvings) {
    if (shelving.unfolded.size() < how.least_shelf) continue;
    for (const uint32_t i : shelving.unfolded | std::views::stride(kSampleStep)) {
      sample.push_back(patterns[i].text);
    }
  }
  const Marks marks = choose_marks(sample, how);
  std::vector<uint8_t> takers(patterns.size());
  for (auto& [unfolded, folded, shelf_sets] : shelvings) {
    if (unfolded.size() < how.least_shelf) continue;
    for (const uint32_t i : unfolded) takers[i] = shelves_that_take(patterns[i].text, how, marks);
    for (unsigned shelf = 1; shelf < 1 << kShelves; shelf *= 2) {
      const auto is_taken = [&](uint32_t i) { return (takers[i] & shelf) != 0; };
      if (std::cmp_less(std::ranges::count_if(unfolded, is_taken), how.least_shelf)) continue;
      std::ranges::copy_if(unfolded, std::back_inserter(folded[kind].emplace_back()), is_taken);
      std::erase_if(unfolded, is_taken);
      shelf_sets[kind] |= shelf;
    }
  }
  return marks;
}

ct::Table narrowest_table(std::span<const uint64_t> values) {
  return {values, std::max(kFewestPlanes, divide_up(std::bit_width(std::ranges::max(values)), 8))};
}

class LevelBuilder {
 public:
  LevelBuilder(const std::vector<Pattern>& patterns, Lane multiplier)
      : patterns_(patterns), multiplier_(multiplier), slot_of_(patterns.size()) {}

  // The shorter levels must have been built.
  std::optional<Level> build(size_t length, const Shelving& shelving) {
    Level level;
    level.length = static_cast<uint8_t>(length);
    size_t first_slot = 0;
    const auto place = [&](const Members& members, Shelf& shelf) {
      auto hashed = length == 1 ? by_byte(members) : by_hash(members);
      if (!hashed || first_slot + hashed->hash.slots > kMaxSlots) return false;
      shelf = fill_shelf(members, std::move(*hashed), first_slot, level.suffix_lengths);
      first_slot += round_up(shelf.hash.slots, 256);
      return true;
    };
    if (!place(shelving.unfolded, level.unfolded)) return std::nullopt;
    for (size_t kind = 0; kind < kFolds; ++kind) {
      if (shelving.folded[kind].empty()) continue;
      Rack& rack = level.racks.emplace_back(kind, shelving.shelf_sets[kind]);
      for (const Members& members : shelving.folded[kind]) {
        if (!place(members, rack.shelves.emplace_back())) return std::nullopt;
      }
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
      uint64_t longer = slot_of_[pattern.prefix];
      uint64_t shorter = slot_of_[pattern.suffix];
      if (2 * suffix_length > pattern.text.size()) std::swap(longer, shorter);
      links[slot] |= suffix_length | longer % 256 << 8 * kLongHalfLow |
                     shorter % 256 << 8 * kShortHalfLow | longer / 256 << 8 * kLongHalfHigh |
                     shorter / 256 << 8 * kShortHalfHigh;
    }
    return {std::move(hashed.hash), narrowest_table(links), narrowest_table(values),
            static_cast<uint8_t>(first_slot >> 8)};
  }

  const std::vector<Pattern>& patterns_;
  Lane multiplier_;
  std::vector<uint16_t> slot_of_;
};

}  // namespace

CandidateTables::CandidateTables(std::vector<Pattern> patterns) {
  complete_halves(patterns);
  Shelvings shelvings = by_length(patterns);
  std::vector<uint64_t> all_marks(256);
  for (size_t kind = 0; kind < kFolds; ++kind) {
    for (const auto [all, mark] : std::views::zip(all_marks, fold(patterns, kind, shelvings))) {
      all |= uint64_t{mark} << 8 * kind;
    }
  }
  marks = ct::Table(all_marks, kFolds);
  levels = with_some_multiplier([&](Lane multiplier) -> std::optional<std::vector<Level>> {
    LevelBuilder builder(patterns, multiplier);
    std::vector<Level> built;
    for (size_t length = 1; length <= kMaxPatternBytes; ++length) {
      if (length > 1 && shelvings[length].is_empty()) continue;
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
  return length <= kMaxPatternBytes && uint64_t{suffix_lengths} >> length == 0;
}

bool CandidateTables::is_sound() const {
  return marks.planes == kFolds && !levels.empty() && levels[0].length == 1 &&
         std::ranges::adjacent_find(levels, std::greater_equal(), &Level::length) == levels.end();
}

}  // namespace otro::lookup
