#pragma once

#include <span>

#include "chat/plan.h"
#include "text/cell.h"

namespace otro::chat {

// A prompt of secret length, and for each of its bytes whether it came from a secret.
struct Spliced {
  text::Cells cells;
  ct::Bytes untrusted;
  ct::Word length;
};

// Runs the plan. The sizes of the secrets are public; what is cut from them is not.
Spliced splice(const Plan& plan, std::span<const ct::Bytes> secrets, size_t max_bytes);

}  // namespace otro::chat
