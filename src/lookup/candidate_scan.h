// Finds, at every position of a text, the pattern of each length that ends there.
#pragma once

#include <functional>

#include "ct/buffer.h"
#include "lookup/candidate_tables.h"

namespace otro::lookup {

// Positions that are confirmed together, few enough for their results to stay in the near caches.
constexpr size_t kBlockPositions = 256;

// Equal-sized arrays of bytes, one after the other.
struct Planes {
  OTRO_INLINE ct::Byte* operator[](size_t plane) const { return first + plane * stride; }
  Planes from(size_t position) const { return {first + position, stride}; }

  ct::Byte* first;
  size_t stride;
};

// The pattern of one length that ends at each position of a block. Its number is zero where there
// is none; the other planes then hold anything.
struct Candidates {
  enum Plane : uint8_t {
    kNumberLow,
    kNumberHigh,
    kExtraLow,
    kExtraHigh,
    kPrefixNumberLow,
    kPrefixNumberHigh,
    kSuffixLength,
    kPlanes,
  };
  ct::Byte planes[kPlanes][kBlockPositions];
};

// A text cut into pieces, which no pattern may span.
struct PieceText {
  explicit PieceText(size_t size) : bytes(size), reach(size), whole(size) {}

  ct::Bytes bytes;
  ct::Bytes reach;  // Bytes of the piece up to and including this one, at most 255.
  ct::Bytes whole;  // `reach` at the last byte of a piece, and zero elsewhere.
};

struct Block {
  size_t first;
  size_t size;
  // One for each level short enough for the text. The rest, to a multiple of 32, have no patterns.
  const Candidates* candidates;
  size_t levels;
};

void scan_candidates(const CandidateTables& tables, const PieceText& text,
                     const std::function<void(const Block&)>& visit);

}  // namespace otro::lookup
