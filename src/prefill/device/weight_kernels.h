// The kernels that fill a model's weights.
#pragma once

#include <cmath>

#include "prefill/device/numbers.h"

namespace otro::prefill {

enum class Format : uint8_t { kBfloat16, kFloat16, kFloat32 };

constexpr size_t size_of(Format format) { return format == Format::kFloat32 ? 4 : 2; }

struct Convert {
  static constexpr uint32_t kLanes = 1;
  uint32_t items() const { return packs; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t pack, const Team& /*team*/) const {
    if (format == Format::kBfloat16) store<T>(load<Bfloat16>(from, pack), to, pack);
    if (format == Format::kFloat16) store<T>(load<Float16>(from, pack), to, pack);
    if (format == Format::kFloat32) store<T>(load<float>(from, pack), to, pack);
  }

  const void* from;
  void* to;
  uint32_t packs;
  Format format;
};

// Uniform within `spread` of `mean`, and the same on every device.
struct Randomize {
  static constexpr uint32_t kLanes = 1;
  uint32_t items() const { return packs; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t pack, const Team& /*team*/) const {
    Pack<float> values;
    for (uint32_t i = 0; i < kPack; ++i) {
      uint64_t hash = first_number + uint64_t{pack} * kPack + i;
      for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15;
      const float unit = static_cast<float>(hash >> 40) * 0x1p-23F - 1;
      values[i] = static_cast<float>(Bfloat16(fmaf(spread, unit, mean)));
    }
    store<T>(values, to, pack);
  }

  void* to;
  uint64_t first_number;
  uint32_t packs;
  float mean;
  float spread;
};

}  // namespace otro::prefill
