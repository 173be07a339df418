// One request: tokenizer, prefill, greedy decoding. The host's work runs beside the device's.
#pragma once

#include "base/numbers.h"
#include "otro/chat.h"
#include "otro/session.h"
#include "prefill/graph/language_model.h"
#include "prefill/serve/timings.h"

namespace otro::prefill {

struct Chunking {
  uint32_t depth_in(const LanguageModel& model) const {
    return layers == 0 ? divide_up(model.layers(), 2) : std::min(layers, model.layers());
  }

  uint32_t tokens = 8192;  // The most in one pass.
  // The device waits for the first chunk alone, so that one is short. Each later one is as long as
  // all before it. With zero, the whole prompt is encoded before any of it is sent.
  uint32_t first_tokens = 512;
  // Short passes waste the device, so the chunks go through only as many layers as hide the
  // tokenizer, and the whole prompt goes through the rest. Zero is half of the model's.
  uint32_t layers = 0;
};

struct Request {
  std::vector<uint32_t> encode_whole(const Tokenizer& tokenizer) const;

  std::string_view prompt;
  EncodeOptions encoding = {};
  Chunking chunking = {};
  size_t max_tokens = 1;
  const Chat* chat = nullptr;  // In place of `prompt`.
};

// Gets each token as it comes, while the device works on the next. The stop token comes too.
using TokenSink = std::function<void(const LanguageModel::Token& token)>;

// `session` is one of `tokenizer`'s.
Timings generate(const Tokenizer& tokenizer, const Session& session, LanguageModel& model,
                 const Request& request, const TokenSink& sink);

}  // namespace otro::prefill
