#include "prefill/graph/weights.h"

#include <cmath>

namespace otro::prefill {
namespace {

// A tensor is filled in pieces of this many numbers.
constexpr size_t kPieceNumbers = 1 << 22;

template <class Fill>
void fill_in_pieces(void* to, size_t count, const Device& device, Fill fill) {
  const Matrix numbers{to, device.number_bytes()};
  for (size_t first = 0; first < count; first += kPieceNumbers) {
    fill(numbers[first], first, static_cast<uint32_t>(std::min(count - first, kPieceNumbers)));
  }
}

}  // namespace

Weights::Weights(const Config& config, Arena& arena) {
  embedding = add_stack(arena, "", {{"embed_tokens", config.vocabulary}}, config.hidden);
  for (size_t i = 0; i < config.layers.size(); ++i) {
    layers.push_back(add_layer(config, arena, join("layers.", i, ".")));
  }
  final_norm = add_norm(arena, "norm", config.hidden);
  head = config.has_tied_head
             ? embedding
             : add_stack(arena, "", {{"lm_head", config.vocabulary}}, config.hidden);
}

const void* Weights::add_stack(Arena& arena, const std::string& prefix, const NamedRows& tensors,
                               size_t columns) {
  size_t total = 0;
  for (const auto& [name, rows] : tensors) total += rows;
  const Matrix stack = arena.matrix(total, columns);
  size_t first_row = 0;
  for (const auto& [name, rows] : tensors) {
    parts_.push_back({prefix + name + ".weight", {rows, columns}, stack, first_row});
    first_row += rows;
  }
  return stack.data;
}

const void* Weights::add_norm(Arena& arena, const std::string& name, size_t width) {
  parts_.push_back({name + ".weight", {width}, arena.matrix(1, width), 0});
  return parts_.back().stack.data;
}

Weights::Layer Weights::add_layer(const Config& config, Arena& arena, const std::string& prefix) {
  const size_t hidden = config.hidden;
  const size_t inner = config.intermediate;
  const size_t queries = size_t{config.heads} * config.head_size;
  const size_t keys = size_t{config.key_heads} * config.head_size;
  const auto norm = [&](bool is_present, const char* name, size_t width) {
    return is_present ? add_norm(arena, prefix + name, width) : nullptr;
  };
  const auto attention = [&](const NamedRows& tensors, size_t columns) {
    return add_stack(arena, prefix + "self_attn.", tensors, columns);
  };
  const auto mlp = [&](const NamedRows& tensors, size_t columns) {
    return add_stack(arena, prefix + "mlp.", tensors, columns);
  };
  // Where outputs are not normed, this name is that of the MLP's input norm.
  constexpr const char* kAfterAttention = "post_attention_layernorm";
  return {
      norm(true, "input_layernorm", hidden),
      config.has_fused_weights
          ? attention({{"qkv_proj", queries + 2 * keys}}, hidden)
          : attention({{"q_proj", queries}, {"k_proj", keys}, {"v_proj", keys}}, hidden),
      norm(config.norms_heads, "self_attn.q_norm", config.head_size),
      norm(config.norms_heads, "self_attn.k_norm", config.head_size),
      attention({{"o_proj", hidden}}, queries),
      norm(config.norms_outputs, kAfterAttention, hidden),
      norm(true, config.norms_outputs ? "pre_feedforward_layernorm" : kAfterAttention, hidden),
      config.has_fused_weights ? mlp({{"gate_up_proj", 2 * inner}}, hidden)
                               : mlp({{"gate_proj", inner}, {"up_proj", inner}}, hidden),
      mlp({{"down_proj", hidden}}, inner),
      norm(config.norms_outputs, "post_feedforward_layernorm", hidden),
  };
}

void Weights::load(const Checkpoint& checkpoint, Device& device) const {
  for (const Part& part : parts_) checkpoint.find(part.name, part.shape);  // Refuses early.
  const Memory staging = device.allocate(kPieceNumbers * sizeof(float));
  for (const Part& part : parts_) {
    const Checkpoint::Tensor tensor = checkpoint.find(part.name, part.shape);
    const size_t bytes = size_of(tensor.format);
    fill_in_pieces(part.stack[part.first_row], part.count(), device,
                   [&](void* to, size_t first, uint32_t count) {
                     device.upload(tensor.data + first * bytes, count * bytes, staging.get());
                     device.run(Convert{staging.get(), to, count / kPack, tensor.format});
                   });
  }
  device.mark()->wait();
}

// Each projection keeps its input's variance, so that the numbers stay like a trained model's.
void Weights::randomize(const Config& config, Device& device) const {
  uint64_t done = 0;
  for (const Part& part : parts_) {
    const bool is_norm = part.shape.size() == 1;
    const float mean = is_norm ? 1 - config.norm_weight_offset : 0;
    const float spread = is_norm ? 0.25F : std::sqrt(3.0F / static_cast<float>(part.shape[1]));
    fill_in_pieces(part.stack[part.first_row], part.count(), device,
                   [&](void* to, size_t first, uint32_t count) {
                     device.run(Randomize{to, done + first, count / kPack, mean, spread});
                   });
    done += part.count();
  }
}

}  // namespace otro::prefill
