// Folding lets a run of n adjacent positions share one scan of a table.
//
// A shelf has a set of marked bytes. It takes the strings in which the first byte is marked and the
// next n - 1 are not, or likewise from the end. No two of those can end within n positions, so in
// every run at most one position needs the shelf.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace otro::lookup {

struct FoldKind {
  size_t run;
  size_t least_shelf;  // A smaller one saves less than folding and unfolding cost.
};
// A string goes to the first kind that takes it.
constexpr FoldKind kFoldKinds[] = {{8, 3500}, {4, 250}, {2, 500}};
constexpr size_t kFolds = std::size(kFoldKinds);
constexpr size_t kLongestRun = kFoldKinds[0].run;
constexpr size_t kShortestRun = kFoldKinds[kFolds - 1].run;

constexpr size_t kShelves = 8;  // Of each kind.
// A set of shelves has a bit for each. These look at the start of a string, and the rest at its
// end.
constexpr uint8_t kShelvesByStart = 0b00110001;

// For each byte, the shelves that mark it.
using Marks = std::array<uint8_t, 256>;

uint8_t shelves_that_take(std::string_view text, FoldKind kind, const Marks& marks);

// Marks under which each shelf takes many of the texts that the earlier ones leave.
Marks choose_marks(std::span<const std::string_view> texts, FoldKind kind);

}  // namespace otro::lookup
