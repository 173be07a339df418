// Tables for finding a few strings of many lengths, at a small cost for each length.
//
// A string of n bytes is its first k and its last k bytes, for the power of two with k < n <= 2k.
// Its key is the names of those two parts. Up to two bytes are their own name; a longer part is
// found in the same way, and its name is its slot.
#pragma once

#include <array>
#include <bit>
#include <string_view>
#include <variant>
#include <vector>

#include "lookup/perfect_hash.h"

namespace otro::lookup {

constexpr size_t kMaxPhraseBytes = 128;

struct Phrase {
  std::string_view text;
  uint32_t value = 0;
  bool whole_piece_only = false;
};

inline size_t part_size(size_t length) { return length == 1 ? 1 : std::bit_floor(length - 1); }

struct PhraseLevel {
  enum Role : uint8_t { kAnywhere, kWholePiece, kParts };

  void fields(auto& archive) { archive(length, role, hash, keys, values); }
  bool is_sound() const {
    return length >= 1 && length <= kMaxPhraseBytes && keys.planes == 4 && keys.entries > 0 &&
           (role == kParts || values.entries > 0);
  }

  uint8_t length = 0;
  Role role = kAnywhere;
  PerfectHash hash = {};
  ct::Table keys = {};
  ct::Table values = {};  // Empty for kParts.
};

// Phrases of several lengths with one size of part. Each length has so few that comparing the text
// with every one costs less than a hash.
struct PhraseList {
  static constexpr size_t kMostPhrases = ct::kRowEntries - 1;
  static constexpr size_t kMostLengths = kMaxPhraseBytes / 2;
  // The bytes of the two names, each repeated to fill a word, which is quicker to broadcast.
  using Key = std::array<uint32_t, 4>;

  void fields(auto& archive) { archive(length, role, name_planes, counts, keys, lengths, values); }
  bool is_sound() const;

  uint8_t length = 0;  // The shortest.
  PhraseLevel::Role role = PhraseLevel::kAnywhere;
  uint8_t name_planes = 2;     // Or 1, if the low byte tells the parts apart.
  Array<uint8_t> counts = {};  // Of the phrases of each length, from the shortest.
  Array<Key> keys = {};
  ct::Table lengths = {};  // Entry 0 is for no phrase, here and in the values.
  ct::Table values = {};
};

struct PhraseTables {
  PhraseTables() = default;
  // The texts must be distinct.
  explicit PhraseTables(std::span<const Phrase> phrases);

  void fields(auto& archive) { archive(levels, value_planes); }
  bool is_sound() const;

  // The keys of each use the names from the last level of parts before it.
  std::vector<std::variant<PhraseLevel, PhraseList>> levels;
  uint8_t value_planes = 2;  // Or 4.
};

}  // namespace otro::lookup
