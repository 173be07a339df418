#include "prefill/serve/pipeline.h"

#include "base/clock.h"
#include "format/secret_file.h"

namespace otro::prefill {
namespace {

using SecretIds = format::Wiped<std::vector<uint32_t>>;

// The tokenizer hands over this many ids at a time. Fewer would make the ORAM's batches too small.
constexpr uint32_t kStepTokens = 256;

class Run {
 public:
  Run(const Session& session, LanguageModel& model, const Request& request)
      : session_(session), model_(model), request_(request) {}

  void prefill_whole() {
    const SecretIds ids(timed([&] { return request_.encode_whole(session_); }));
    send(ids.items, model_.layers());
  }

  void prefill_in_chunks(const Tokenizer& tokenizer, std::string_view text,
                         const EncodeOptions& options) {
    // Where the text's length chooses the frequencies, counting costs less than a wrong guess.
    if (text.size() > model_.short_context()) {
      model_.start(SecretIds(timed([&] { return tokenizer.encode(text, options); })).items.size());
    }
    const Chunking& chunking = request_.chunking;
    const uint32_t depth = chunking.depth_in(model_);
    const uint32_t first = std::min(chunking.first_tokens, chunking.tokens);
    const uint32_t step = std::min(first, kStepTokens);
    Chunks parts = timed([&] { return session_.chunks(text, step, options); });
    ct::Buffer<uint32_t> ids(0);
    bool has_more = true;
    for (size_t wanted = first; has_more;
         wanted = std::min<size_t>(timings_.prompt_tokens, chunking.tokens)) {
      // A short last part joins the chunk before it, because every pass reads all the weights.
      const size_t look_ahead = marks_.empty() ? 0 : step;
      size_t size = ids.size();
      ids.resize(wanted + look_ahead + step);
      while (has_more && size < wanted + look_ahead) {
        const SecretIds part(timed([&] { return parts.next(); }));
        ct::copy(part.items.data(), part.items.size(), &ids[size]);
        size += part.items.size();
        has_more = part.items.size() == step;
      }
      const size_t count = has_more ? wanted : size;
      send({ids.data(), count}, depth);
      ct::Buffer<uint32_t> rest(size - count);
      ct::copy(&ids[count], rest.size(), rest.data());
      ids = std::move(rest);
    }
    marked([&] { model_.catch_up(depth, chunking.tokens); });
  }

  // The device starts on the next token before the host knows whether this one was the last.
  Timings decode(const TokenSink& sink) {
    if (timings_.prompt_tokens == 0) fail("the prompt has no tokens");
    timings_.oram_stall = session_.stats().stall_seconds - earlier_stalls_;
    const size_t limit = std::min<size_t>(request_.max_tokens, model_.room() + 1);
    LanguageModel::Pending next = model_.predict();
    for (size_t taken = 1; taken <= limit && !timings_.is_complete; ++taken) {
      const LanguageModel::Pending pending = std::exchange(next, {});
      if (taken < limit) {
        model_.feed_prediction();
        next = model_.predict();
      }
      const LanguageModel::Token token = model_.take(pending);
      sink(token);
      timings_.is_complete = token.is_stop;
      timings_.output_tokens = taken;
      if (taken == 1) timings_.first_token = clock_.seconds();
      if (taken > 1)
        timings_.per_output_token = (clock_.seconds() - timings_.first_token) / (taken - 1);
    }
    for (size_t i = 1; i < marks_.size(); ++i) {
      (i % 2 == 1 ? timings_.device_busy : timings_.device_idle) +=
          marks_[i]->seconds_since(*marks_[i - 1]);
    }
    return timings_;
  }

 private:
  template <class Tokenize>
  std::invoke_result_t<Tokenize> timed(Tokenize tokenize) {
    const Stopwatch watch;
    auto result = tokenize();
    timings_.tokenizer += watch.seconds();
    return result;
  }

  void marked(const auto& queue_work) {
    marks_.push_back(model_.device().mark());
    queue_work();
    marks_.push_back(model_.device().mark());
  }

  void send(std::span<const uint32_t> ids, uint32_t depth) {
    if (ids.empty()) return;
    if (marks_.empty()) timings_.lead_in = clock_.seconds();
    marked([&] { model_.feed(ids, depth, request_.chunking.tokens); });
    timings_.prompt_tokens += ids.size();
    timings_.chunks += divide_up(ids.size(), request_.chunking.tokens);
  }

  const Session& session_;
  LanguageModel& model_;
  const Request& request_;
  double earlier_stalls_ = session_.stats().stall_seconds;
  Stopwatch clock_;
  Timings timings_;
  std::vector<std::unique_ptr<Mark>> marks_;  // Before and after each chunk.
};

}  // namespace

std::vector<uint32_t> Request::encode_whole(const Tokenizer& tokenizer) const {
  return chat != nullptr ? tokenizer.encode_chat(*chat, {.encoding = encoding})
                         : tokenizer.encode(prompt, encoding);
}

Timings generate(const Tokenizer& tokenizer, const Session& session, LanguageModel& model,
                 const Request& request, const TokenSink& sink) {
  model.start();
  Run run(session, model, request);
  if (request.chunking.first_tokens == 0) {
    run.prefill_whole();
  } else if (request.chat == nullptr) {
    run.prefill_in_chunks(tokenizer, request.prompt, request.encoding);
  } else {
    // This shows the rendered text's size, as the merge loop is about to.
    ChatText rendered = tokenizer.render_chat(*request.chat, {.encoding = request.encoding});
    const format::Wiped text(std::move(rendered.text));
    const format::Wiped untrusted(std::move(rendered.untrusted));
    EncodeOptions options = request.encoding;
    options.add_special = false;
    options.as_transformers = true;
    options.untrusted = untrusted.items;
    run.prefill_in_chunks(tokenizer, text.items, options);
  }
  return run.decode(sink);
}

}  // namespace otro::prefill
