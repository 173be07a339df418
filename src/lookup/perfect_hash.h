#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "lookup/placement.h"
#include "lookup/string_hash.h"

namespace otro::lookup {

// A slot's high byte is never 0xFF, which marks a miss.
constexpr size_t kMaxSlots = 0xFF00;

// Nothing, if these hashes cannot be told apart: try another multiplier.
std::optional<Placement> find_perfect_hash(std::span<const StringHash<Lane>> keys, Lane multiplier);

}  // namespace otro::lookup
