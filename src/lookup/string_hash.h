// The perfect hash's arithmetic, on 16-bit lanes, which every instruction set multiplies quickly.
// The table builder runs it on a Lane, and the kernels on vectors.
#pragma once

#include <cstdint>

#include "ct/secret.h"

namespace otro::lookup {

struct Lane {
  uint16_t value = 0;

  friend Lane operator+(Lane a, Lane b) { return {static_cast<uint16_t>(a.value + b.value)}; }
  friend Lane operator^(Lane a, Lane b) { return {static_cast<uint16_t>(a.value ^ b.value)}; }
  friend Lane operator*(Lane a, Lane b) {
    return {static_cast<uint16_t>(uint32_t{a.value} * b.value)};
  }
  // Named as in Highway.
  friend Lane MulHigh(Lane a, Lane b) {  // NOLINT(readability-identifier-naming)
    return {static_cast<uint16_t>(uint32_t{a.value} * b.value >> 16)};
  }
};

// Takes a string from its last byte back, so the hash for one length extends to the next.
template <class V>
struct StringHash {
  V mixed;
  V product;

  // Of two numbers in place of a string. Different pairs have different hashes.
  OTRO_INLINE static StringHash of_pair(V a, V b, V multiplier) {
    const V low = a * multiplier;
    return {(b + (low ^ MulHigh(a, multiplier))) * multiplier, low};
  }

  // A Feistel round. The multiplier is odd.
  OTRO_INLINE void prepend(V byte, V multiplier) {
    const V input = mixed + byte;
    const V low = input * multiplier;
    mixed = product + (low ^ MulHigh(input, multiplier));
    product = low;
  }

  OTRO_INLINE V bucket(V buckets) const { return MulHigh(mixed, buckets); }

  OTRO_INLINE V slot(V pilot, V multiplier, V slots) const {
    return MulHigh((((product ^ pilot) * multiplier) ^ mixed) * multiplier, slots);
  }
};

}  // namespace otro::lookup
