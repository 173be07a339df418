// The model's graph, written once over a Device. It sees sizes and positions, and never an id.
#pragma once

#include "prefill/graph/weights.h"

namespace otro::prefill {

constexpr uint32_t kMaxChunkTokens = 1 << 16;

struct Capacity {
  uint32_t tokens;  // In the cache.
  uint32_t chunk;   // In one pass.
};

struct Layers {
  uint32_t begin;
  uint32_t end;
};

class Graph {
 public:
  Graph(const Config& config, Capacity capacity, Device& device, Arena& arena);

  // Takes the tokens from position `first` through `layers`, and adds them to those layers' caches.
  // They must have been through the layers before, and the tokens before them through these.
  void pass(uint32_t first, uint32_t tokens, Layers layers, bool is_long_text);
  // Writes the id that follows the last pass to ids[position], and to `prediction`.
  void choose(uint32_t position);

  // All on the device.
  const Weights weights;
  uint32_t* const ids;
  float* const logits;
  Prediction* const prediction;

 private:
  // What the layers of one AttentionKind share.
  struct Shared {
    const float* frequencies;
    const float* long_frequencies;
    float* cosines;
    float* sines;
    int32_t* query_count;
    int32_t* key_count;
    uint32_t pairs;
    uint32_t window;
  };
  struct Cache {
    Matrix keys;
    Matrix values;
  };

  void attend(size_t layer, uint32_t first, uint32_t tokens);
  void norm(void* from, const void* addend, const void* norm_weights, void* to, uint32_t tokens);

  const Config& config_;
  Device& device_;
  Capacity rows_;
  NormRule rule_;
  std::vector<Shared> kinds_;
  std::vector<Cache> caches_;
  Matrix residual_;  // By position, so that a token can wait between layers.
  Matrix attended_;
  void* normed_;
  void* heads_;
  void* queries_;
  void* output_;
  void* gates_;
  void* gated_;
  Candidate* candidates_;
  const uint32_t* stop_ids_;
  uint32_t* has_unknown_id_;
};

}  // namespace otro::prefill
