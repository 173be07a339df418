#pragma once

#include "lookup/candidate_scan.h"

namespace otro::lookup {

// A pattern that reports `value`, which is below 2^31.
inline Pattern pattern_for(std::string_view text, uint32_t value) {
  return {text, static_cast<uint16_t>(value << 1 | 1), static_cast<uint16_t>(value >> 15)};
}

// The longest pattern that ends at each position.
class LongestMatches {
 public:
  enum Plane : uint8_t { kLength = Candidates::kExtraHigh + 1, kPlanes };

  struct View {
    // Zero where nothing matches.
    OTRO_INLINE ct::Word length(size_t at) const { return planes[kLength][at]; }
    OTRO_INLINE ct::Word value(size_t at) const {
      return planes[0][at] >> 1 | planes[1][at] << 7 | planes[2][at] << 15 | planes[3][at] << 23;
    }
    Planes planes;
  };

  LongestMatches(const CandidateTables& tables, const PieceText& text);
  View view() { return {{bytes_.data(), bytes_.size() / kPlanes}}; }

 private:
  ct::Bytes bytes_;
};

struct KeepLongest {
  const Candidates* candidates;
  size_t levels;
  size_t count;
  Planes longest;
  uint8_t lengths[kMaxPatternBytes];
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
