// The frequencies of rotary position embeddings, under each scaling that transformers gives the
// four architectures.
#pragma once

#include "prefill/graph/files.h"

namespace otro::prefill {

constexpr uint32_t kMaxContext = 1 << 24;  // A float holds every position up to here.

struct Rope {
  std::vector<float> frequencies;  // One for each pair of numbers that rotates.
  float amplitude = 1;
  uint32_t context = 0;
  // LongRoPE: a text of more than `short_context` tokens uses these instead, at every position.
  std::vector<float> long_frequencies = {};
  uint32_t short_context = kMaxContext;
};

// What holds unless the scaling's own parameters say otherwise.
struct RopeDefaults {
  double theta;
  uint32_t head_size;
  uint32_t context;
  uint32_t original_context = 0;  // This one overrides them.
  double rotary_share = 1;
  bool is_phi = false;  // It alone rotates a part of each head, and has older names for LongRoPE.
};

Rope read_rope(const std::optional<model::Json>& parameters, const RopeDefaults& defaults);

}  // namespace otro::prefill
