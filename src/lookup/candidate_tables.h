// Perfect-hash tables for each pattern length.
//
// A record holds no bytes of its pattern, only the slots of its two halves in the shorter tables.
// The text ends in that pattern exactly when it had those halves in the right places.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "lookup/folding.h"
#include "lookup/pattern.h"
#include "lookup/perfect_hash.h"

namespace otro::lookup {

// The planes of a record. Two tables hold them, because nine results overflow the registers. Each
// table leaves out its last planes where they are all zero.
enum RecordPlane : uint8_t {
  kSuffixLength,  // With kWholePieceOnly on top. Zero in an empty slot.
  kLongHalfLow,   // Of the slot. If the halves are equal, the prefix counts as longer.
  kShortHalfLow,
  kLongHalfHigh,
  kShortHalfHigh,
  kLinkPlanes,
  kNumberLow = kLinkPlanes,
  kNumberHigh,
  kExtraLow,
  kExtraHigh,
  kRecordPlanes,
};
constexpr size_t kValuePlanes = kRecordPlanes - kLinkPlanes;
constexpr size_t kFewestPlanes = 2;  // That Fetch takes.
constexpr uint8_t kWholePieceOnly = 0x80;

struct Shelf {
  void fields(auto& archive) { archive(hash, links, values, first_slot_high); }
  bool is_sound() const {
    return std::min(links.planes, values.planes) >= kFewestPlanes && links.planes <= kLinkPlanes &&
           values.planes <= kValuePlanes;
  }

  PerfectHash hash;
  ct::Table links;
  ct::Table values;
  uint8_t first_slot_high = 0;  // The shelves of a level share one range of slots.
};

// The shelves of one length that fold in one way. A pattern is on the first that takes it.
struct Rack {
  void fields(auto& archive) { archive(kind, shelf_set, shelves); }
  bool is_sound() const {
    return kind < kFolds && shelves.size() == static_cast<size_t>(std::popcount(shelf_set));
  }

  uint8_t kind = 0;  // In kFoldKinds.
  uint8_t shelf_set = 0;
  std::vector<Shelf> shelves = {};
};

// The patterns of one length. For length 1, the slot is the byte itself.
struct Level {
  void fields(auto& archive) { archive(length, unfolded, racks, suffix_lengths); }
  bool is_sound() const;

  uint8_t length = 0;
  Shelf unfolded;
  std::vector<Rack> racks;
  uint32_t suffix_lengths = 0;  // Bit n: some pattern here has a suffix of n bytes.
};

struct CandidateTables {
  CandidateTables() = default;
  explicit CandidateTables(std::vector<Pattern> patterns);

  std::span<const Level> levels_up_to(size_t length) const;

  void fields(auto& archive) { archive(marks, levels); }
  bool is_sound() const;

  ct::Table marks;            // A plane for each kind of fold.
  std::vector<Level> levels;  // By length, from 1. All hash with one multiplier.
};

}  // namespace otro::lookup
