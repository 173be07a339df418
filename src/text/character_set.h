#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace otro::text {

// A set of code points, as the sorted bounds of its half-open ranges.
struct CharacterSet {
  static CharacterSet of(char32_t first, char32_t last) { return {{first, last + 1}}; }
  static CharacterSet of(char32_t point) { return of(point, point); }
  // A general category such as Lu or L, a script, or another name from unicode/sets.inc.
  static CharacterSet named(std::string_view name);

  bool contains(char32_t point) const;
  CharacterSet operator|(const CharacterSet& other) const;
  CharacterSet operator~() const;
  bool operator==(const CharacterSet&) const = default;

  // The set that matches alike in text where a space stands for model::kSpaceMarker.
  CharacterSet with_space_as_marker() const;

  // Sets `bits` in values[point] for every member, growing `values` as needed.
  void mark(std::vector<uint32_t>& values, uint32_t bits) const;

  std::vector<char32_t> bounds;
};

}  // namespace otro::text
