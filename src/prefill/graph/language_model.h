// A model on a device, with the cache of one text. Only `take` and `start` wait for the device.
#pragma once

#include "ct/secret.h"
#include "prefill/graph/graph.h"

namespace otro::prefill {

struct ModelOptions {
  Capacity capacity;
  bool random_weights = false;
  bool keeps_logits = false;
};

class LanguageModel {
 public:
  // A prediction on its way. At most two may be.
  struct Pending {
    std::unique_ptr<Mark> done;
    size_t slot;
  };
  struct Token {
    ct::Word id;
    bool is_stop;                   // Public, as the length of the answer is.
    std::span<const float> logits;  // Secret. They last until the next prediction is asked for.
  };

  // Refuses a model that does not fit the device before it fetches any weights.
  LanguageModel(Config config, const ModelFiles& files, std::unique_ptr<Device> device,
                const ModelOptions& options);

  Device& device() const { return *device_; }
  uint32_t vocabulary() const { return config_.vocabulary; }
  uint32_t layers() const { return config_.layers.size(); }
  uint32_t room() const { return capacity_.tokens - length_; }
  // The longest text under the short RoPE frequencies; all of a longer one is run under the others.
  uint32_t short_context() const { return config_.kinds[0].rope.short_context; }

  // Begins a new text. Knowing that it has at least `tokens` saves running its start twice.
  void start(size_t tokens = 0);
  // Through the first `depth` layers, in as few passes of at most `chunk_tokens` as can be.
  void feed(std::span<const uint32_t> ids, uint32_t depth, uint32_t chunk_tokens);
  // Takes all the text, which was fed to `depth`, through the other layers.
  void catch_up(uint32_t depth, uint32_t chunk_tokens);
  // The last prediction, which never left the device.
  void feed_prediction() { extend(1, layers(), capacity_.chunk); }
  Pending predict();
  Token take(const Pending& pending) const;

 private:
  static constexpr size_t kSlots = 2;

  Arena& arena_with_room();
  void extend(uint32_t tokens, uint32_t depth, uint32_t chunk_tokens);
  void pass_evenly(uint32_t first, Layers layers, uint32_t chunk_tokens);
  void warm_up();

  Config config_;
  Capacity capacity_;
  std::unique_ptr<Device> device_;
  Arena arena_;
  Graph graph_;
  uint32_t* pinned_ids_;
  Prediction* pinned_predictions_;
  float* pinned_logits_;
  uint32_t length_ = 0;
  bool is_long_text_ = false;
  size_t predictions_ = 0;
};

}  // namespace otro::prefill
