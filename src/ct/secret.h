// Scalars that the host must not learn. They convert to neither bool nor an index, and every
// operation here runs the same instructions whatever the values.
#pragma once

#include <cstdint>

#define OTRO_INLINE inline __attribute__((always_inline))

namespace otro::ct {

// Hides a value from the optimiser, which would otherwise turn masks back into branches.
template <class T>
OTRO_INLINE T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

template <class T>
struct Secret {
  Secret() = default;
  OTRO_INLINE constexpr Secret(T value) : raw(value) {}
  template <class Narrower>
    requires(sizeof(Narrower) < sizeof(T))
  OTRO_INLINE constexpr Secret(Secret<Narrower> value) : raw(value.raw) {}

  T raw;  // For src/ct/ alone. Everything else goes through declassify().
};

using Byte = Secret<uint8_t>;
using Half = Secret<uint16_t>;
using Word = Secret<uint32_t>;

// A secret condition: all ones or all zeros.
struct Mask {
  OTRO_INLINE static Mask from_public(bool condition) { return {condition ? ~0U : 0U}; }
  OTRO_INLINE Mask operator~() const { return {~raw}; }
  OTRO_INLINE Mask operator&(Mask other) const { return {raw & other.raw}; }
  OTRO_INLINE Mask operator|(Mask other) const { return {raw | other.raw}; }
  OTRO_INLINE Mask operator^(Mask other) const { return {raw ^ other.raw}; }

  uint32_t raw = 0;
};

OTRO_INLINE Word operator+(Word a, Word b) { return a.raw + b.raw; }
OTRO_INLINE Word operator-(Word a, Word b) { return a.raw - b.raw; }
OTRO_INLINE Word operator*(Word a, Word b) { return a.raw * b.raw; }
OTRO_INLINE Word operator&(Word a, Word b) { return a.raw & b.raw; }
OTRO_INLINE Word operator|(Word a, Word b) { return a.raw | b.raw; }
OTRO_INLINE Word operator^(Word a, Word b) { return a.raw ^ b.raw; }
OTRO_INLINE Word operator<<(Word a, unsigned bits) { return a.raw << bits; }
OTRO_INLINE Word operator>>(Word a, unsigned bits) { return a.raw >> bits; }

OTRO_INLINE Mask operator<(Word a, Word b) {
  return {opaque(static_cast<uint32_t>(opaque(uint64_t{a.raw} - b.raw) >> 32))};
}
OTRO_INLINE Mask operator>(Word a, Word b) { return b < a; }
OTRO_INLINE Mask operator<=(Word a, Word b) { return ~(b < a); }
OTRO_INLINE Mask operator>=(Word a, Word b) { return ~(a < b); }
OTRO_INLINE Mask is_zero(Word a) { return a < 1U; }
OTRO_INLINE Mask equal(Word a, Word b) { return is_zero(a ^ b); }

// Whether the one bit of `flag` is set.
OTRO_INLINE Mask has(Word a, uint32_t flag) {
  return {opaque(static_cast<uint32_t>(static_cast<int32_t>(a.raw << __builtin_clz(flag)) >> 31))};
}

OTRO_INLINE Word when(Mask mask, Word a) { return mask.raw & a.raw; }
OTRO_INLINE Word unless(Mask mask, Word a) { return ~mask.raw & a.raw; }
OTRO_INLINE Word select(Mask mask, Word a, Word b) { return b ^ when(mask, a ^ b); }
OTRO_INLINE Mask select(Mask mask, Mask a, Mask b) { return b ^ (mask & (a ^ b)); }
OTRO_INLINE Word min(Word a, Word b) { return select(a < b, a, b); }
OTRO_INLINE Word count_down(Word a) { return a - unless(is_zero(a), 1U); }

// a * range / 2^32, which takes a random word to a number below `range`.
OTRO_INLINE Word scale(Word a, uint32_t range) {
  return static_cast<uint32_t>(uint64_t{a.raw} * range >> 32);
}

OTRO_INLINE Byte low_byte(Word a) { return static_cast<uint8_t>(a.raw); }
OTRO_INLINE Half low_half(Word a) { return static_cast<uint16_t>(a.raw); }

// A public divisor, 2 or more. It multiplies, because a division's time depends on its input.
struct Divisor {
  constexpr explicit Divisor(uint32_t divisor)
      : value(divisor), reciprocal(~uint64_t{0} / divisor + 1) {}
  OTRO_INLINE Word quotient(Word a) const {
    return static_cast<uint32_t>(static_cast<__uint128_t>(a.raw) * reciprocal >> 64);
  }

  uint32_t value;
  uint64_t reciprocal;
};

}  // namespace otro::ct
