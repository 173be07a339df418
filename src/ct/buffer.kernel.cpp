#include "ct/buffer.h"

#include "ct/vector.h"

namespace otro::ct {

OTRO_KERNEL(Copy) {
  const auto* source = static_cast<const Byte*>(from);
  auto* target = static_cast<Byte*>(to);
  size_t i = 0;
  for (; i + kLanes8 <= size; i += kLanes8) store(load(source + i), target + i);
  for (; i < size; ++i) target[i] = opaque(source[i].raw);
}

}  // namespace otro::ct
