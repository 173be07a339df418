#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "base/fail.h"
#include "ct/table.h"
#include "lookup/string_hash.h"

namespace otro::lookup {

// The high byte of no slot.
constexpr uint8_t kMiss = 0xFF;
constexpr size_t kMaxSlots = kMiss << 8;
constexpr size_t kMaxKeys = kMaxSlots * 9 / 10;

struct PerfectHash {
  struct View {
    uint16_t multiplier;
    uint16_t only_pilot;
    uint16_t slots;
    ct::TableView pilots;
  };
  View view() const { return {multiplier, only_pilot, slots, pilots.view()}; }

  void fields(auto& archive) { archive(multiplier, only_pilot, slots, pilots); }
  bool is_sound() const { return pilots.entries == 0 || pilots.planes == 2; }

  uint16_t multiplier = 0;
  uint16_t only_pilot = 0;  // Serves if `pilots` is empty.
  uint16_t slots = 0;
  ct::Table pilots = {};
};

struct HashedKeys {
  PerfectHash hash;
  std::vector<uint32_t> slot_of_key;
};

// Nothing, if these hashes cannot be told apart: try another multiplier.
std::optional<HashedKeys> find_perfect_hash(std::span<const StringHash<Lane>> keys,
                                            Lane multiplier);

// What `build` gives for the first multiplier with which it gives anything.
template <class Build>
auto with_some_multiplier(Build build) {
  std::minstd_rand random;  // Unseeded, so that a tokenizer always compiles to the same file.
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (auto built = build(Lane{static_cast<uint16_t>(random() | 0x8001)}))
      return std::move(*built);
  }
  fail("found no perfect hash for the vocabulary");
}

}  // namespace otro::lookup
