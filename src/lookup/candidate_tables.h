// One perfect-hash table for each pattern length.
//
// A record holds no bytes of its pattern, only the slots of its two halves in the shorter tables.
// The text ends in that pattern exactly when it had those halves in the right places.
#pragma once

#include <cstdint>
#include <vector>

#include "ct/table.h"
#include "lookup/pattern.h"

namespace otro::lookup {

// The planes of a record. Two tables hold them, because nine results overflow the registers.
enum RecordPlane : uint8_t {
  kSuffixLength,  // With kWholePieceOnly on top. Zero in an empty slot.
  kPrefixSlotLow,
  kPrefixSlotHigh,
  kSuffixSlotLow,
  kSuffixSlotHigh,
  kLinkPlanes,
  kNumberLow = kLinkPlanes,
  kNumberHigh,
  kExtraLow,
  kExtraHigh,
  kRecordPlanes,
};
constexpr size_t kValuePlanes = kRecordPlanes - kLinkPlanes;
constexpr uint8_t kWholePieceOnly = 0x80;

// The patterns of one length. For length 1, the slot is the byte itself.
struct Level {
  uint8_t length = 0;
  uint16_t only_pilot = 0;  // Serves if `pilots` is empty.
  ct::Table pilots;
  ct::Table links;
  ct::Table values;
  // Bit n % 64 of word n / 64: some pattern here has a suffix of n bytes.
  uint64_t suffix_lengths[2] = {};

  size_t longest_suffix() const;

  void fields(auto& archive) {
    archive(length, only_pilot, pilots, links, values, suffix_lengths[0], suffix_lengths[1]);
  }
  bool is_sound() const;
};

struct CandidateTables {
  CandidateTables() = default;
  explicit CandidateTables(std::vector<Pattern> patterns);

  uint16_t multiplier = 0;
  std::vector<Level> levels;  // By length, from 1.

  void fields(auto& archive) { archive(multiplier, levels); }
  bool is_sound() const;
};

}  // namespace otro::lookup
