#pragma once

#include <cstddef>
#include <cstdint>

namespace otro {

constexpr size_t divide_up(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return divide_up(value, step) * step; }

// Mixes an integer key for hash maps of public data.
struct IntegerHash {
  size_t operator()(uint64_t key) const {
    key *= 0x9E3779B97F4A7C15;
    return key ^ key >> 32;
  }
};

}  // namespace otro
