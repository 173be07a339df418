// Folding lets four adjacent positions share one scan of a table.
//
// A shelf has a set of marked bytes. It takes the strings in which the first byte is marked and the
// next three are not, or likewise from the end. No two of those can end within four positions, so
// in every four at most one position needs the shelf.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace otro::lookup {

constexpr size_t kFold = 4;
constexpr size_t kShelves = 8;
// A set of shelves has a bit for each. These look at the start of a string, and the rest at its
// end.
constexpr uint8_t kShelvesByStart = 0b00110001;

// For each byte, the shelves that mark it.
using Marks = std::array<uint8_t, 256>;

uint8_t shelves_that_take(std::string_view text, const Marks& marks);

// Marks under which each shelf takes many of the texts that the earlier ones leave.
Marks choose_marks(std::span<const std::string_view> texts);

}  // namespace otro::lookup
