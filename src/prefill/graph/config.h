// A model's config.json, as the shape of one graph that serves all four architectures.
#pragma once

#include "prefill/graph/rope.h"

namespace otro::prefill {

struct AttentionKind {
  Rope rope;
  uint32_t window = 0;  // Zero is no limit.
};

struct Config {
  uint32_t vocabulary = 0;
  uint32_t hidden = 0;
  uint32_t intermediate = 0;
  uint32_t heads = 0;
  uint32_t key_heads = 0;
  uint32_t head_size = 0;
  uint32_t context = 0;
  std::vector<AttentionKind> kinds = {};
  std::vector<uint8_t> layers = {};  // The kind of each.
  std::vector<uint32_t> stop_ids = {};

  float epsilon = 0;
  float attention_scale = 1;
  float embedding_scale = 1;
  float norm_weight_offset = 0;
  bool is_gelu = false;
  bool norms_heads = false;
  bool norms_outputs = false;  // Of attention and the MLP, before they are added.
  bool has_tied_head = false;
  bool has_fused_weights = false;
};

// Refuses by name all that the graph cannot compute.
Config read_config(const ModelFiles& files);

// The least model, for a device that only pretends to compute.
Config placeholder_config();

}  // namespace otro::prefill
