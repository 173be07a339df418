#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace otro::lookup {

constexpr size_t kMaxPatternBytes = 32;

// A string to find, and what to report where it ends.
struct Pattern {
  static constexpr uint32_t kAnyHalf = UINT32_MAX;

  std::string_view text;
  uint16_t number = 0;  // Zero for a string that only serves as the half of another.
  uint16_t extra = 0;
  bool whole_piece_only = false;
  // The patterns that this one is confirmed from, if it is longer than a byte.
  uint32_t prefix = kAnyHalf;
  uint32_t suffix = kAnyHalf;
};

// Gives every pattern its two halves, adding few new patterns for that. The texts must be distinct.
void complete_halves(std::vector<Pattern>& patterns);

}  // namespace otro::lookup
