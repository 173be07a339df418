#include "prefill/graph/language_model.h"

#include "ct/buffer.h"
#include "ct/declassify.h"

namespace otro::prefill {

LanguageModel::LanguageModel(Config config, const ModelFiles& files, std::unique_ptr<Device> device,
                             const ModelOptions& options)
    : config_(std::move(config)),
      capacity_{options.capacity.tokens, std::min(options.capacity.chunk, options.capacity.tokens)},
      device_(std::move(device)),
      arena_(*device_, false),
      graph_(config_, capacity_, *device_, arena_with_room()),
      pinned_ids_(arena_.pinned_array<uint32_t>(capacity_.tokens)),
      pinned_predictions_(arena_.pinned_array<Prediction>(kSlots)),
      pinned_logits_(options.keeps_logits ? arena_.pinned_array<float>(kSlots * config_.vocabulary)
                                          : nullptr) {
  if (options.random_weights) {
    graph_.weights.randomize(config_, *device_);
  } else {
    graph_.weights.load(Checkpoint(files), *device_);
  }
  warm_up();
}

Arena& LanguageModel::arena_with_room() {
  Arena dry(*device_, true);
  const Graph sizes(config_, capacity_, *device_, dry);
  if (const size_t free = device_->free_bytes(); dry.bytes() > free) {
    fail("too little device memory: the model and a cache of ", capacity_.tokens, " tokens need ",
         divide_up(dry.bytes(), 1 << 20), " MiB, and ", free >> 20, " MiB are free");
  }
  return arena_;
}

// A device loads and compiles kernels when it first needs them, for many tokens and for one.
void LanguageModel::warm_up() {
  graph_.pass(0, std::min(capacity_.chunk, 2U), {0, layers()}, false);
  graph_.pass(0, 1, {0, layers()}, false);
  graph_.choose(0);
  device_->mark()->wait();
}

void LanguageModel::start(size_t tokens) {
  device_->mark()->wait();
  ct::wipe(pinned_ids_, length_ * sizeof(uint32_t));
  length_ = 0;
  is_long_text_ = tokens > short_context();
}

void LanguageModel::feed(std::span<const uint32_t> ids, uint32_t depth, uint32_t chunk_tokens) {
  if (ids.size() > room()) fail("the text is over the cache's ", capacity_.tokens, " tokens");
  ct::copy(ids.data(), ids.size(), pinned_ids_ + length_);
  device_->upload(pinned_ids_ + length_, ids.size_bytes(), graph_.ids + length_);
  extend(ids.size(), depth, chunk_tokens);
}

void LanguageModel::catch_up(uint32_t depth, uint32_t chunk_tokens) {
  if (depth < layers()) pass_evenly(0, {depth, layers()}, chunk_tokens);
}

void LanguageModel::extend(uint32_t tokens, uint32_t depth, uint32_t chunk_tokens) {
  uint32_t first = length_;
  length_ += tokens;
  if (length_ > short_context() && !std::exchange(is_long_text_, true)) first = 0;
  pass_evenly(first, {0, depth}, chunk_tokens);
}

void LanguageModel::pass_evenly(uint32_t first, Layers layers, uint32_t chunk_tokens) {
  const uint32_t most = std::min(chunk_tokens, capacity_.chunk);
  for (size_t passes = divide_up(length_ - first, most); passes > 0; --passes) {
    const uint32_t share = divide_up(length_ - first, passes);
    graph_.pass(std::exchange(first, first + share), share, layers, is_long_text_);
  }
}

LanguageModel::Pending LanguageModel::predict() {
  const size_t slot = predictions_++ % kSlots;
  graph_.choose(length_);
  device_->download(graph_.prediction, sizeof(Prediction), pinned_predictions_ + slot);
  if (pinned_logits_ != nullptr) {
    device_->download(graph_.logits, config_.vocabulary * sizeof(float),
                      pinned_logits_ + slot * config_.vocabulary);
  }
  return {device_->mark(), slot};
}

LanguageModel::Token LanguageModel::take(const Pending& pending) const {
  pending.done->wait();
  const Prediction& prediction = pinned_predictions_[pending.slot];
  ct::classify(&prediction, sizeof prediction);
  ct::declassify(&prediction.verdict, sizeof prediction.verdict, ct::Reason::kOutputSize);
  if (prediction.verdict == Verdict::kUnknownId)
    fail("the prompt has a token that the model lacks");
  if (prediction.verdict == Verdict::kNotANumber) fail("the model's logits are not numbers");
  Token token{{}, prediction.verdict == Verdict::kStop, {}};
  ct::copy(ct::from_caller(&prediction.id), 1, &token.id);
  if (pinned_logits_ != nullptr) {
    token.logits = {pinned_logits_ + pending.slot * config_.vocabulary, config_.vocabulary};
  }
  return token;
}

}  // namespace otro::prefill
