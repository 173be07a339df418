#pragma once

#include <algorithm>
#include <string_view>

#include "base/fail.h"
#include "otro/tokenizer.h"

namespace otro {

inline void require_within(size_t max_bytes, size_t bytes, std::string_view what) {
  max_bytes = std::min(max_bytes, kHighestMaxBytes);
  if (bytes > max_bytes) fail(what, " is over the limit of ", max_bytes, " bytes");
}

}  // namespace otro
