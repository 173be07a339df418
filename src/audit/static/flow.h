#pragma once

#include "audit/static/transfer.h"

namespace otro::audit {

struct Analysis {
  Complaints complaints;
  size_t instructions = 0;
};

// Follows secrets along every path through every kernel, and into what it calls.
Analysis analyse(const Image& image);

}  // namespace otro::audit
