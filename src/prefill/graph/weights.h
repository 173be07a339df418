// A model's weights on a device. Projections that share an input are stacked into one.
#pragma once

#include "prefill/graph/arena.h"
#include "prefill/graph/checkpoint.h"
#include "prefill/graph/config.h"

namespace otro::prefill {

class Weights {
 public:
  // Those that the architecture lacks are null.
  struct Layer {
    const void* attention_norm;
    const void* query_key_value;
    const void* query_norm;
    const void* key_norm;
    const void* attention_output;
    const void* attention_output_norm;
    const void* mlp_norm;
    const void* gate_up;
    const void* down;
    const void* mlp_output_norm;
  };

  Weights(const Config& config, Arena& arena);

  void load(const Checkpoint& checkpoint, Device& device) const;
  void randomize(const Config& config, Device& device) const;

  const void* embedding;
  std::vector<Layer> layers;
  const void* final_norm;
  const void* head;

 private:
  // One tensor of the checkpoint.
  struct Part {
    size_t count() const { return shape.size() == 1 ? shape[0] : shape[0] * shape[1]; }

    std::string name;
    std::vector<uint64_t> shape;
    Matrix stack;
    size_t first_row;
  };
  using NamedRows = std::vector<std::pair<std::string, size_t>>;

  const void* add_stack(Arena& arena, const std::string& prefix, const NamedRows& tensors,
                        size_t columns);
  const void* add_norm(Arena& arena, const std::string& name, size_t width);
  Layer add_layer(const Config& config, Arena& arena, const std::string& prefix);

  std::vector<Part> parts_;
};

}  // namespace otro::prefill
