// The element-wise steps of a pass through the layers. Each is one source for every device.
//
// A kernel has `items()` independent items, and `run` does one of them, on numbers stored as T. A
// team of lanes shares an item: kLanes threads on a GPU, and one on a CPU.
#pragma once

#include <cmath>

#include "prefill/device/numbers.h"

namespace otro::prefill {

struct Embed {
  static constexpr uint32_t kLanes = 1;
  uint32_t items() const { return tokens * packs; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t item, const Team& /*team*/) const {
    uint32_t id = ids[item / packs];
    if (id >= vocabulary) {
      *has_unknown_id = 1;
      id = 0;
    }
    Pack<float> values = load<T>(table, size_t{id} * packs + item % packs);
    // transformers rounds the scale too.
    for (float& value : values.items) value *= static_cast<float>(T(scale));
    store<T>(values, to, item);
  }

  const uint32_t* ids;
  const void* table;
  void* to;
  uint32_t* has_unknown_id;
  uint32_t tokens;
  uint32_t packs;
  uint32_t vocabulary;
  float scale;
};

// RMS norm's arithmetic.
struct NormRule {
  OTRO_ON_DEVICE static float sum_of_squares(Pack<float> values) {
    float sum = 0;
    for (const float value : values.items) sum += value * value;
    return sum;
  }
  OTRO_ON_DEVICE float scale_for(float squares, uint32_t packs) const {
    return 1 / sqrtf(squares / static_cast<float>(packs * kPack) + epsilon);
  }
  OTRO_ON_DEVICE Pack<float> apply(Pack<float> values, float scale, Pack<float> weights) const {
    for (uint32_t i = 0; i < kPack; ++i) values[i] *= scale * (weight_offset + weights[i]);
    return values;
  }

  float epsilon;
  float weight_offset;
};

// Adds `addend`, if there is one, to `from` in place, and writes the norm of each row to `to`.
struct Norm {
  static constexpr uint32_t kLanes = 256;
  uint32_t items() const { return tokens; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t token, const Team& team) const {
    const size_t row = size_t{token} * packs;
    float squares = 0;
    for (uint32_t pack = team.lane(); pack < packs; pack += team.size()) {
      Pack<float> values = load<T>(from, row + pack);
      if (addend != nullptr) {
        const Pack<float> more = load<T>(addend, row + pack);
        for (uint32_t i = 0; i < kPack; ++i) values[i] += more[i];
        store<T>(values, from, row + pack);
      }
      squares += NormRule::sum_of_squares(values);
    }
    const float scale = rule.scale_for(team.sum(squares), packs);
    for (uint32_t pack = team.lane(); pack < packs; pack += team.size()) {
      store<T>(rule.apply(load<T>(from, row + pack), scale, load<T>(weights, pack)), to,
               row + pack);
    }
  }

  void* from;
  const void* addend;
  const void* weights;
  void* to;
  uint32_t tokens;
  uint32_t packs;
  NormRule rule;
};

// All that depends on where a pass starts: the rotary angles, and the counts that attention reads.
struct Place {
  static constexpr uint32_t kLanes = 1;
  uint32_t items() const { return tokens * pairs; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t item, const Team& /*team*/) const {
    const uint32_t position = first_position + item / pairs;
    const float angle = static_cast<float>(position) * frequencies[item % pairs];
    cosines[item] = cosf(angle) * amplitude;
    sines[item] = sinf(angle) * amplitude;
    if (item != 0) return;
    *query_count = static_cast<int32_t>(tokens);
    *key_count = static_cast<int32_t>(keys);
  }

  const float* frequencies;
  float* cosines;
  float* sines;
  int32_t* query_count;
  int32_t* key_count;
  uint32_t first_position;
  uint32_t tokens;
  uint32_t keys;
  uint32_t pairs;
  float amplitude;
};

// Splits each token's heads into queries, keys and values. It norms the first two if there are
// weights for that, and rotates them.
struct SplitHeads {
  static constexpr uint32_t kLanes = 8;
  uint32_t items() const { return tokens * (heads + 2 * key_heads); }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t item, const Team& team) const {
    const uint32_t token = item / (heads + 2 * key_heads);
    const uint32_t head = item % (heads + 2 * key_heads);
    const bool is_query = head < heads;
    const bool is_value = head >= heads + key_heads;
    void* to = is_query ? queries : is_value ? values : keys;
    const void* weights = is_query ? query_weights : is_value ? nullptr : key_weights;
    const uint32_t to_head =
        is_query ? token * heads + head : token * key_heads + (head - heads) % key_heads;
    const size_t to_row = size_t{to_head} * packs;
    const size_t row = size_t{item} * packs;

    float squares = 0;
    for (uint32_t pack = team.lane(); weights != nullptr && pack < packs; pack += team.size()) {
      squares += NormRule::sum_of_squares(load<T>(from, row + pack));
    }
    const float scale = rule.scale_for(team.sum(squares), packs);
    const auto read = [&](uint32_t pack) {
      const Pack<float> raw = load<T>(from, row + pack);
      return weights == nullptr ? raw : rule.apply(raw, scale, load<T>(weights, pack));
    };

    const uint32_t half = is_value ? 0 : pair_packs;
    for (uint32_t pack = team.lane(); pack < half; pack += team.size()) {
      const Pack<float> cosine = load<float>(cosines, token * half + pack);
      const Pack<float> sine = load<float>(sines, token * half + pack);
      Pack<float> first = read(pack);
      Pack<float> second = read(half + pack);
      for (uint32_t i = 0; i < kPack; ++i) {
        const float rotated = first[i] * cosine[i] - second[i] * sine[i];
        second[i] = second[i] * cosine[i] + first[i] * sine[i];
        first[i] = rotated;
      }
      store<T>(first, to, to_row + pack);
      store<T>(second, to, to_row + half + pack);
    }
    for (uint32_t pack = 2 * half + team.lane(); pack < packs; pack += team.size()) {
      store<T>(read(pack), to, to_row + pack);
    }
  }

  const void* from;
  void* queries;
  void* keys;
  void* values;
  const void* query_weights;
  const void* key_weights;
  const float* cosines;
  const float* sines;
  uint32_t tokens;
  uint32_t heads;
  uint32_t key_heads;
  uint32_t packs;       // In a head.
  uint32_t pair_packs;  // In half of the part that rotates.
  NormRule rule;
};

// A row of `from` is its gates and then the values that they scale.
struct Gate {
  static constexpr uint32_t kLanes = 1;
  uint32_t items() const { return tokens * packs; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t item, const Team& /*team*/) const {
    const size_t at = size_t{item / packs} * packs + item;
    const Pack<float> gates = load<T>(from, at);
    Pack<float> values = load<T>(from, at + packs);
    for (uint32_t i = 0; i < kPack; ++i) {
      // GELU's tanh form is a sigmoid too: (1 + tanh u) / 2 = sigmoid 2u.
      const float x = gates[i];
      const float logit = is_gelu ? 1.5957691216F * (x + 0.044715F * x * x * x) : x;
      values[i] *= x / (1 + expf(-logit));
    }
    store<T>(values, to, item);
  }

  const void* from;
  void* to;
  uint32_t tokens;
  uint32_t packs;
  bool is_gelu;
};

}  // namespace otro::prefill
