#include "lookup/phrase_tables.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

namespace otro::lookup {
namespace {

using PhraseGroups = std::map<std::pair<size_t, PhraseLevel::Role>, std::vector<Phrase>>;

// Pairs of bytes that cost as much to compare as one level costs to hash.
constexpr size_t kMostCompared = 14;

class PhraseLevels {
 public:
  explicit PhraseLevels(std::span<const Phrase> phrases) {
    for (const Phrase& phrase : phrases) {
      add(phrase, phrase.whole_piece_only ? PhraseLevel::kWholePiece : PhraseLevel::kAnywhere);
    }
  }

  bool fit() const {
    return std::ranges::all_of(groups_,
                               [](auto& group) { return group.second.size() <= kMaxKeys; });
  }

  void append_to(PhraseTables& tables) {
    std::map<PhraseLevel::Role, std::vector<Phrase>> waiting;
    const auto append_lists = [&] {
      for (const auto& [role, phrases] : std::exchange(waiting, {})) {
        for (const auto some : phrases | std::views::chunk(PhraseList::kMostPhrases)) {
          tables.levels.emplace_back(list(some, role, tables.value_planes));
        }
      }
    };
    for (size_t part = 0; const auto& [kind, phrases] : groups_) {
      const auto [length, role] = kind;
      if (std::exchange(part, part_size(length)) != part_size(length) ||
          role == PhraseLevel::kParts) {
        append_lists();
      }
      if (role != PhraseLevel::kParts && phrases.size() * name_planes_ <= kMostCompared) {
        waiting[role].append_range(phrases);
        continue;
      }
      PhraseLevel level = build(phrases, role, tables.value_planes);
      if (role == PhraseLevel::kParts) name_planes_ = level.hash.slots <= kMiss ? 1 : 2;
      tables.levels.emplace_back(std::move(level));
    }
    append_lists();
  }

 private:
  void add(const Phrase& phrase, PhraseLevel::Role role) {
    groups_[{phrase.text.size(), role}].push_back(phrase);
    const size_t size = part_size(phrase.text.size());
    for (const auto part :
         {phrase.text.substr(0, size), phrase.text.substr(phrase.text.size() - size)}) {
      if (size > 2 && names_.emplace(part, 0).second) add({part}, PhraseLevel::kParts);
    }
  }

  Lane name_of(std::string_view part) const {
    if (part.size() > 2) return {names_.at(part)};
    return {static_cast<uint16_t>(static_cast<uint8_t>(part.front()) |
                                  static_cast<uint8_t>(part.back()) << 8)};
  }

  std::pair<Lane, Lane> names_in(std::string_view text) const {
    const size_t size = part_size(text.size());
    return {name_of(text.substr(0, size)), name_of(text.substr(text.size() - size))};
  }

  PhraseList list(std::span<const Phrase> phrases, PhraseLevel::Role role,
                  size_t value_planes) const {
    const size_t shortest = phrases.front().text.size();
    std::vector<uint8_t> counts(phrases.back().text.size() - shortest + 1);
    std::vector<PhraseList::Key> keys;
    std::vector<uint32_t> lengths = {0};
    std::vector<uint64_t> values = {0};
    const auto repeated = [](uint8_t byte) { return byte * 0x01010101U; };
    for (const Phrase& phrase : phrases) {
      const auto [a, b] = names_in(phrase.text);
      ++counts[phrase.text.size() - shortest];
      keys.push_back(
          {repeated(a.value), repeated(a.value >> 8), repeated(b.value), repeated(b.value >> 8)});
      lengths.push_back(phrase.text.size());
      values.push_back(phrase.value);
    }
    return {static_cast<uint8_t>(shortest),
            role,
            name_planes_,
            Array(std::move(counts)),
            Array(std::move(keys)),
            ct::Table(lengths),
            {values, value_planes}};
  }

  PhraseLevel build(const std::vector<Phrase>& phrases, PhraseLevel::Role role,
                    size_t value_planes) {
    const size_t length = phrases[0].text.size();
    std::vector<std::pair<Lane, Lane>> pairs;
    pairs.reserve(phrases.size());
    for (const Phrase& phrase : phrases) pairs.push_back(names_in(phrase.text));
    auto [hash, slots] = with_some_multiplier([&](Lane multiplier) {
      std::vector<StringHash<Lane>> hashes(pairs.size());
      std::ranges::transform(pairs, hashes.begin(), [&](auto pair) {
        return StringHash<Lane>::of_pair(pair.first, pair.second, multiplier);
      });
      return find_perfect_hash(hashes, multiplier);
    });

    const auto key = [&](size_t i) {
      return pairs[i].first.value | uint64_t{pairs[i].second.value} << 16;
    };
    std::vector<uint64_t> keys(hash.slots,
                               key(0));  // No search for that key ends in an empty slot.
    std::vector<uint64_t> values(role == PhraseLevel::kParts ? 0 : hash.slots);
    for (size_t i = 0; i < phrases.size(); ++i) {
      keys[slots[i]] = key(i);
      if (role == PhraseLevel::kParts) {
        names_[phrases[i].text] = static_cast<uint16_t>(slots[i]);
      } else {
        values[slots[i]] = phrases[i].value;
      }
    }
    return {static_cast<uint8_t>(length), role, std::move(hash), {keys, 4}, {values, value_planes}};
  }

  PhraseGroups groups_;
  absl::flat_hash_map<std::string_view, uint16_t> names_;
  uint8_t name_planes_ = 2;  // For the latest level of parts.
};

// Phrases with more parts than there are names become several sets of levels.
void append_levels(std::span<const Phrase> phrases, PhraseTables& tables) {
  if (PhraseLevels levels(phrases); levels.fit()) return levels.append_to(tables);
  append_levels(phrases.first(phrases.size() / 2), tables);
  append_levels(phrases.subspan(phrases.size() / 2), tables);
}

}  // namespace

bool PhraseList::is_sound() const {
  return length >= 1 && length <= kMaxPhraseBytes && counts.size() <= kMostLengths &&
         std::accumulate(counts.begin(), counts.end(), size_t{0}) == keys.size() &&
         lengths.entries > 0 && values.entries > 0;
}

PhraseTables::PhraseTables(std::span<const Phrase> phrases) {
  if (std::ranges::any_of(phrases,
                          [](const Phrase& phrase) { return phrase.value > UINT16_MAX; })) {
    value_planes = 4;
  }
  append_levels(phrases, *this);
}

bool PhraseTables::is_sound() const {
  return (value_planes == 2 || value_planes == 4) &&
         std::ranges::all_of(levels, [this](const auto& either) {
           return std::visit([](const auto& level) { return level.values.planes; }, either) ==
                  value_planes;
         });
}

}  // namespace otro::lookup
