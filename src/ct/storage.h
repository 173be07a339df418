// The memory of a Buffer: zeros when it is taken, and wiped when it is given back.
#pragma once

#include <cstddef>
#include <memory>

namespace otro::ct {

struct WipeAndRelease {
  void operator()(std::byte* storage) const;
  size_t bytes;
};
using Storage = std::unique_ptr<std::byte, WipeAndRelease>;

// Aligned for any vector.
Storage allocate_zeros(size_t bytes);

}  // namespace otro::ct
