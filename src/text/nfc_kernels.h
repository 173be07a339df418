#pragma once

#include "text/nfc.h"

namespace otro::text {

constexpr unsigned kFirstBits = 8;

// Three slots for every two bytes hold any decomposition, so each character fills only its own.
constexpr size_t slots_for(size_t bytes) { return bytes + bytes / 2; }

// Goes on from the tile before, through `state`.
struct EmitParts {
  struct State {
    ct::Word waiting[Nfc::kMaxParts];
    ct::Word marks_in_run;
    ct::Word first_fault;
  };
  const ct::Word* characters;
  ct::WordPlanes parts;
  size_t first;
  size_t count;
  State* state;
  ct::Word* slots;
  OTRO_DECLARE_KERNEL;
};

// Keys that keep every starter in place, and order each run of marks by class, stably.
struct MakeOrderKeys {
  static constexpr unsigned kPositionBits = 10;
  const ct::Word* characters;
  size_t count;
  ct::Word* keys;
  OTRO_DECLARE_KERNEL;
};

// In composing, a character that joined its starter has kMarked, and the composite so far.

// Gives each character the starter that it could join, or zero if something blocks it.
struct FindStarters {
  struct State {
    ct::Word starter;
    ct::Word unjoined;  // The rank of the last character that joined nothing.
  };
  const ct::Word* characters;
  size_t count;
  State* state;
  ct::Word* starters;
  OTRO_DECLARE_KERNEL;
};

struct MakePairKeys {
  const ct::Word* seconds;
  size_t count;
  ct::Word* firsts;  // Becomes the keys.
  OTRO_DECLARE_KERNEL;
};

// Of pairs that overlap in a row, drops every second one. Tiles start at even positions.
struct DropOverlaps {
  const ct::Word* characters;
  ct::Word* composites;
  size_t count;
  ct::Word* last_break;
  OTRO_DECLARE_KERNEL;
};

// Lets the first character that can, after each starter, join it.
struct JoinFirstPairs {
  ct::Word* characters;
  const ct::Word* starters;
  const ct::Word* composites;
  size_t count;
  ct::Word* last_pairing;
  OTRO_DECLARE_KERNEL;
};

// Moves each starter's last composite to it, and leaves holes for what joined.
struct SettleComposites {
  ct::Word* characters;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

// The capacity for a text of `length` that had `capacity`.
struct RoundGrowth {
  ct::Word* length;
  uint32_t capacity;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
