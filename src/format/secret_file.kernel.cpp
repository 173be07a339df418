#include "format/secret_file.h"

namespace otro::format {

OTRO_KERNEL(FindByteOrderMark) {
  *found = equal(bytes[0] << 16 | bytes[1] << 8 | bytes[2], 0xEFBBBFU);
}

}  // namespace otro::format
