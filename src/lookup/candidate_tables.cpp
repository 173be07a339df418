#include "lookup/candidate_tables.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <random>

#include "base/fail.h"
#include "lookup/perfect_hash.h"

namespace otro::lookup {
namespace {

constexpr int kMultipliersToTry = 200;

using Members = std::vector<uint32_t>;
template <class T>
using ByLength = std::array<T, kMaxPatternBytes + 1>;

ByLength<Members> group_by_length(const std::vector<Pattern>& patterns) {
  ByLength<Members> groups;
  for (uint32_t i = 0; i < patterns.size(); ++i) groups.at(patterns[i].text.size()).push_back(i);
  for (const Members& group : groups) {
    if (group.size() > kMaxSlots * 9 / 10) fail("the vocabulary has too many tokens of one length");
  }
  return groups;
}

std::vector<StringHash<Lane>> hash_all(const std::vector<Pattern>& patterns, const Members& members,
                                       Lane multiplier) {
  std::vector<StringHash<Lane>> hashes(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    const std::string_view text = patterns[members[i]].text;
    for (size_t at = text.size(); at-- > 0;) {
      hashes[i].prepend({static_cast<uint8_t>(text[at])}, multiplier);
    }
  }
  return hashes;
}

bool has_twins(const std::vector<StringHash<Lane>>& hashes) {
  absl::flat_hash_set<uint32_t> seen(hashes.size());
  return !std::ranges::all_of(hashes, [&](StringHash<Lane> hash) {
    return seen.insert(std::bit_cast<uint32_t>(hash)).second;
  });
}

Placement identity_hash(const std::vector<Pattern>& patterns, const Members& single_bytes) {
  Placement hash{.pilots = {0}, .slot_of_key = {}, .slots = 256};
  for (const uint32_t i : single_bytes) {
    hash.slot_of_key.push_back(static_cast<uint8_t>(patterns[i].text[0]));
  }
  return hash;
}

std::optional<ByLength<Placement>> hash_levels(const std::vector<Pattern>& patterns,
                                               const ByLength<Members>& groups, Lane multiplier) {
  ByLength<std::vector<StringHash<Lane>>> keys;
  for (size_t length = 2; length <= kMaxPatternBytes; ++length) {
    keys[length] = hash_all(patterns, groups[length], multiplier);
    if (has_twins(keys[length])) return std::nullopt;
  }
  ByLength<Placement> hashes;
  hashes[1] = identity_hash(patterns, groups[1]);
  for (size_t length = 2; length <= kMaxPatternBytes; ++length) {
    if (keys[length].empty()) continue;
    auto hash = find_perfect_hash(keys[length], multiplier);
    if (!hash) return std::nullopt;
    hashes[length] = std::move(*hash);
  }
  return hashes;
}

Level build_level(size_t length, const std::vector<Pattern>& patterns, const Members& members,
                  const Placement& hash, const std::vector<uint16_t>& slot_of) {
  Level level;
  level.length = static_cast<uint8_t>(length);
  std::vector<uint64_t> links(hash.slots);
  std::vector<uint64_t> values(hash.slots);
  for (const uint32_t i : members) {
    const Pattern& pattern = patterns[i];
    values[slot_of[i]] = pattern.number | uint64_t{pattern.extra} << 16;
    links[slot_of[i]] = pattern.whole_piece_only ? kWholePieceOnly : 0;
    if (length == 1) continue;
    const size_t suffix_length = patterns[pattern.suffix].text.size();
    level.suffix_lengths[suffix_length / 64] |= uint64_t{1} << suffix_length % 64;
    links[slot_of[i]] |= suffix_length | uint64_t{slot_of[pattern.prefix]} << 8 * kPrefixSlotLow |
                         uint64_t{slot_of[pattern.suffix]} << 8 * kSuffixSlotLow;
  }
  level.links = ct::Table(links, kLinkPlanes);
  level.values = ct::Table(values, kValuePlanes);
  level.only_pilot = hash.pilots[0];
  if (hash.pilots.size() > 1) {
    level.pilots = ct::Table(std::vector<uint64_t>(hash.pilots.begin(), hash.pilots.end()), 2);
  }
  return level;
}

std::vector<Level> build_levels(const std::vector<Pattern>& patterns,
                                const ByLength<Members>& groups,
                                const ByLength<Placement>& hashes) {
  std::vector<Level> levels;
  std::vector<uint16_t> slot_of(patterns.size());
  for (size_t length = 1; length <= kMaxPatternBytes; ++length) {
    const Members& members = groups[length];
    if (members.empty() && length > 1) continue;
    for (size_t i = 0; i < members.size(); ++i) slot_of[members[i]] = hashes[length].slot_of_key[i];
    levels.push_back(build_level(length, patterns, members, hashes[length], slot_of));
  }
  return levels;
}

}  // namespace

CandidateTables::CandidateTables(std::vector<Pattern> patterns) {
  complete_halves(patterns);
  const ByLength<Members> groups = group_by_length(patterns);
  std::mt19937 random(1);  // Fixed, so that a tokenizer always compiles to the same file.
  for (int attempt = 0; attempt < kMultipliersToTry; ++attempt) {
    multiplier = static_cast<uint16_t>(random() | 0x8001);
    if (const auto hashes = hash_levels(patterns, groups, {multiplier})) {
      levels = build_levels(patterns, groups, *hashes);
      return;
    }
  }
  fail("found no perfect hash for the vocabulary");
}

size_t Level::longest_suffix() const {
  if (suffix_lengths[1] != 0) return 63 + std::bit_width(suffix_lengths[1]);
  return std::bit_width(suffix_lengths[0] >> 1);
}

bool Level::is_sound() const {
  return longest_suffix() < length && length <= kMaxPatternBytes && links.planes == kLinkPlanes &&
         values.planes == kValuePlanes && (pilots.entries == 0 || pilots.planes == 2);
}

bool CandidateTables::is_sound() const {
  return !levels.empty() && levels[0].length == 1 &&
         std::ranges::adjacent_find(levels, std::greater_equal(), &Level::length) == levels.end();
}

}  // namespace otro::lookup
