#include "lookup/phrase_tables.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

namespace otro::lookup {
namespace {

using PhraseGroups = std::map<std::pair<size_t, PhraseLevel::Role>, std::vector<Phrase>>;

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
    for (const auto& [kind, phrases] : groups_) {
      tables.levels.push_back(build(phrases, kind.second, tables.value_planes));
    }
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

  PhraseLevel build(const std::vector<Phrase>& phrases, PhraseLevel::Role role,
                    size_t value_planes) {
    const size_t length = phrases[0].text.size();
    std::vector<std::pair<Lane, Lane>> pairs;
    pairs.reserve(phrases.size());
    for (const Phrase& phrase : phrases) {
      pairs.emplace_back(name_of(phrase.text.substr(0, part_size(length))),
                         name_of(phrase.text.substr(length - part_size(length))));
    }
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
};

// Phrases with more parts than there are names become several sets of levels.
void append_levels(std::span<const Phrase> phrases, PhraseTables& tables) {
  if (PhraseLevels levels(phrases); levels.fit()) return levels.append_to(tables);
  append_levels(phrases.first(phrases.size() / 2), tables);
  append_levels(phrases.subspan(phrases.size() / 2), tables);
}

}  // namespace

PhraseTables::PhraseTables(std::span<const Phrase> phrases) {
  if (std::ranges::any_of(phrases,
                          [](const Phrase& phrase) { return phrase.value > UINT16_MAX; })) {
    value_planes = 4;
  }
  append_levels(phrases, *this);
}

bool PhraseTables::is_sound() const {
  return (value_planes == 2 || value_planes == 4) &&
         std::ranges::all_of(levels, [this](const PhraseLevel& level) {
           return level.values.planes == value_planes;
         });
}

}  // namespace otro::lookup
