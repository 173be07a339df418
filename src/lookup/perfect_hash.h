#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lookup/string_hash.h"

namespace otro::lookup {

// A slot's high byte is never 0xFF, which marks a miss.
constexpr size_t kMaxSlots = 0xFF00;

// Keys fall into buckets, and each bucket has a pilot that sends its keys to free slots.
struct PerfectHash {
  std::vector<uint16_t> pilots;
  std::vector<uint16_t> slot_of_key;
  size_t slots = 0;
};

// Nothing, if these hashes cannot be told apart: try another multiplier.
std::optional<PerfectHash> find_perfect_hash(std::span<const StringHash<Lane>> keys,
                                             Lane multiplier);

}  // namespace otro::lookup
