// The number formats that devices store. All arithmetic is in float.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define OTRO_ON_DEVICE __host__ __device__ __forceinline__
#else
#define OTRO_ON_DEVICE inline
#endif

namespace otro::prefill {

template <class To, class From>
OTRO_ON_DEVICE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

struct Bfloat16 {
  Bfloat16() = default;
  // Rounds to the nearest, and ties to even.
  OTRO_ON_DEVICE explicit Bfloat16(float value) {
    const auto wide = same_bits<uint32_t>(value);
    const bool is_nan = (wide & 0x7FFFFFFF) > 0x7F800000;
    bits = is_nan ? 0x7FC0 : (wide + 0x7FFF + (wide >> 16 & 1)) >> 16;
  }
  OTRO_ON_DEVICE explicit operator float() const { return same_bits<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

struct Float16 {
  OTRO_ON_DEVICE explicit operator float() const {
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t magnitude = (bits & 0x7FFFU) << 13;
    if (magnitude >= 0x0F800000) return same_bits<float>(sign | magnitude | 0x7F800000);
    return same_bits<float>(sign | magnitude) * 0x1p112F;  // The difference of the two biases.
  }

  uint16_t bits;
};

// Kernels load and store this many numbers at once, so every row's width is a multiple of it.
constexpr uint32_t kPack = 8;

template <class T>
struct alignas(16) Pack {
  OTRO_ON_DEVICE T& operator[](uint32_t i) { return items[i]; }
  OTRO_ON_DEVICE const T& operator[](uint32_t i) const { return items[i]; }

  T items[kPack];
};

template <class To, class From>
OTRO_ON_DEVICE Pack<To> converted(Pack<From> from) {
  Pack<To> to;
  for (uint32_t i = 0; i < kPack; ++i) to[i] = To(from[i]);
  return to;
}

// `index` counts packs.
template <class T>
OTRO_ON_DEVICE Pack<float> load(const void* array, size_t index) {
  return converted<float>(static_cast<const Pack<T>*>(array)[index]);
}

template <class T>
OTRO_ON_DEVICE void store(Pack<float> values, void* array, size_t index) {
  static_cast<Pack<T>*>(array)[index] = converted<T>(values);
}

}  // namespace otro::prefill
