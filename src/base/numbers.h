#pragma once

#include <cstddef>
#include <cstdint>

namespace otro {

constexpr size_t divide_up(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return divide_up(value, step) * step; }

}  // namespace otro
