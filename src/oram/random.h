#pragma once

#include <cstddef>

namespace otro::oram {

// Fills `bytes` with the AES-256-CTR stream of a fresh secret key, and forgets the key.
void fill_with_keystream(void* bytes, size_t size);

}  // namespace otro::oram
