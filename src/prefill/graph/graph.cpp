#include "prefill/graph/graph.h"

#include "base/numbers.h"

namespace otro::prefill {
namespace {

// Fused attention works on whole tiles of rows.
constexpr size_t kTileRows = 128;

// A lone token needs no window's mask: it is given only the keys that it may see.
uint32_t first_key(uint32_t window, uint32_t first, uint32_t tokens) {
  return tokens == 1 && window != 0 && first >= window ? first + 1 - window : 0;
}

}  // namespace

Graph::Graph(const Config& config, Capacity capacity, Device& device, Arena& arena)
    : weights(config, arena),
      ids(arena.array<uint32_t>(capacity.tokens + 1)),
      logits(arena.array<float>(config.vocabulary)),
      prediction(arena.array<Prediction>(1)),
      config_(config),
      device_(device),
      rows_{static_cast<uint32_t>(round_up(capacity.tokens, kTileRows)),
            static_cast<uint32_t>(round_up(capacity.chunk, kTileRows))},
      rule_{config.epsilon, config.norm_weight_offset} {
  const size_t query_width = size_t{config.heads} * config.head_size;
  const size_t key_width = size_t{config.key_heads} * config.head_size;
  for (const auto& [rope, window] : config.kinds) {
    const auto pairs = static_cast<uint32_t>(rope.frequencies.size());
    kinds_.push_back({arena.copy_of(rope.frequencies), arena.copy_of(rope.long_frequencies),
                      arena.array<float>(rows_.chunk * pairs),
                      arena.array<float>(rows_.chunk * pairs), arena.array<int32_t>(1),
                      arena.array<int32_t>(1), pairs, window < capacity.tokens ? window : 0});
  }
  for (size_t i = 0; i < config.layers.size(); ++i) {
    caches_.push_back(
        {arena.matrix(rows_.tokens, key_width), arena.matrix(rows_.tokens, key_width)});
  }
  const auto activations = [&](size_t width) { return arena.matrix(rows_.chunk, width); };
  residual_ = arena.matrix(rows_.tokens, config.hidden);
  attended_ = activations(query_width);
  normed_ = activations(config.hidden).data;
  heads_ = activations(query_width + 2 * key_width).data;
  queries_ = activations(query_width).data;
  output_ = activations(config.hidden).data;
  gates_ = activations(2 * config.intermediate).data;
  gated_ = activations(config.intermediate).data;
  candidates_ = arena.array<Candidate>(divide_up(config.vocabulary, Shortlist::kSegment));
  stop_ids_ = arena.copy_of(config.stop_ids);
  has_unknown_id_ = arena.array<uint32_t>(1);
}

void Graph::norm(void* from, const void* addend, const void* norm_weights, void* to,
                 uint32_t tokens) {
  device_.run(Norm{from, addend, norm_weights, to, tokens, config_.hidden / kPack, rule_});
}

void Graph::attend(size_t layer, uint32_t first, uint32_t tokens) {
  const Weights::Layer& own = weights.layers[layer];
  const Shared& kind = kinds_[config_.layers[layer]];
  const auto& [keys, values] = caches_[layer];
  const uint32_t width = (config_.heads + 2 * config_.key_heads) * config_.head_size;
  device_.multiply({normed_, own.query_key_value, heads_, tokens, config_.hidden, width});
  device_.run(SplitHeads{heads_, queries_, keys[first], values[first], own.query_norm, own.key_norm,
                         kind.cosines, kind.sines, tokens, config_.heads, config_.key_heads,
                         config_.head_size / kPack, kind.pairs / kPack, rule_});

  AttentionShape shape{rows_.chunk,       rows_.tokens, config_.heads,          config_.key_heads,
                       config_.head_size, kind.window,  config_.attention_scale};
  if (tokens == 1) {
    shape.max_queries = 1;
    if (kind.window != 0) shape.max_keys = std::exchange(shape.window, 0);
  }
  const uint32_t key = first_key(kind.window, first, tokens);
  device_.attend(
      {shape, queries_, keys[key], values[key], attended_.data, kind.query_count, kind.key_count});
}

void Graph::pass(uint32_t first, uint32_t tokens, Layers layers, bool is_long_text) {
  const uint32_t hidden = config_.hidden;
  const uint32_t inner = config_.intermediate;
  if (layers.begin == 0) {
    device_.run(Embed{ids + first, weights.embedding, residual_[first], has_unknown_id_, tokens,
                      hidden / kPack, config_.vocabulary, config_.embedding_scale});
  }
  for (size_t i = 0; i < kinds_.size(); ++i) {
    const Shared& kind = kinds_[i];
    const bool is_long = is_long_text && kind.long_frequencies != nullptr;
    device_.run(Place{is_long ? kind.long_frequencies : kind.frequencies, kind.cosines, kind.sines,
                      kind.query_count, kind.key_count, first, tokens,
                      first + tokens - first_key(kind.window, first, tokens), kind.pairs,
                      config_.kinds[i].rope.amplitude});
  }
  norm(residual_[first], nullptr, weights.layers[layers.begin].attention_norm, normed_, tokens);

  for (size_t i = layers.begin; i < layers.end; ++i) {
    const Weights::Layer& layer = weights.layers[i];
    attend(i, first, tokens);

    // Past the last attention, only the last token matters.
    const bool is_last = i + 1 == weights.layers.size();
    const uint32_t rows = is_last ? 1 : tokens;
    const auto add_output = [&](const void* output_norm, const void* next_norm) {
      if (output_norm != nullptr) norm(output_, nullptr, output_norm, output_, rows);
      norm(residual_[first + tokens - rows], output_, next_norm, normed_, rows);
    };
    device_.multiply({attended_[tokens - rows], layer.attention_output, output_, rows,
                      config_.heads * config_.head_size, hidden});
    add_output(layer.attention_output_norm, layer.mlp_norm);
    device_.multiply({normed_, layer.gate_up, gates_, rows, hidden, 2 * inner});
    device_.run(Gate{gates_, gated_, rows, inner / kPack, config_.is_gelu});
    device_.multiply({gated_, layer.down, output_, rows, inner, hidden});
    add_output(layer.mlp_output_norm,
               is_last ? weights.final_norm : weights.layers[i + 1].attention_norm);
  }
}

void Graph::choose(uint32_t position) {
  device_.multiply({normed_, weights.head, logits, 1, config_.hidden, config_.vocabulary, true});
  const Shortlist shortlist{logits, candidates_, config_.vocabulary};
  device_.run(shortlist);
  device_.run(Choose{candidates_, stop_ids_, has_unknown_id_, ids + position, prediction,
                     shortlist.items(), static_cast<uint32_t>(config_.stop_ids.size())});
}

}  // namespace otro::prefill
