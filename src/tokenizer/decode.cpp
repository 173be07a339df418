#include "ct/declassify.h"
#include "tokenizer/compiled.h"
#include "tokenizer/limit.h"
#include "tokenizer/session_state.h"

namespace otro {
namespace {

decode::RunOptions run_options(const DecodeOptions& options, Lease& lease) {
  return {options.skip_special, options.refuse_unknown, lease.decoding()};
}

decode::Decoder::Selection select(const decode::Decoder& decoder, std::span<const uint32_t> ids,
                                  const DecodeOptions& options, Lease& lease) {
  require_within(options.max_bytes, ids.size_bytes(), "the list of ids");
  return decoder.select(ct::from_caller(ids.data()), ids.size(), run_options(options, lease));
}

// The text comes after `room` zeros.
std::string decode_whole(const decode::Decoder& decoder, std::span<const uint32_t> ids,
                         const DecodeOptions& options, Lease lease, size_t room) {
  auto selection = select(decoder, ids, options, lease);
  const size_t length = ct::declassify(selection.length, ct::Reason::kOutputSize);
  require_within(options.max_bytes, length, "the decoded text");
  std::string text(room + length, '\0');
  decoder.write(std::move(selection), ct::from_caller(&text[room]), length, lease.decoding());
  return text;
}

}  // namespace

std::string Tokenizer::decode(std::span<const uint32_t> ids, const DecodeOptions& options) const {
  return decode_whole(compiled_->decoder, ids, options, Lease(session_.get()), 0);
}

size_t Tokenizer::decode_into(std::span<const uint32_t> ids, std::span<char> text,
                              const DecodeOptions& options) const {
  require_within(options.max_bytes, text.size(), "the text buffer");
  Lease lease(session_.get());
  auto selection = select(compiled_->decoder, ids, options, lease);
  const ct::Word length = selection.length;
  if (!text.empty()) {
    compiled_->decoder.write(std::move(selection), ct::from_caller(text.data()), text.size(),
                             lease.decoding());
  }
  return ct::to_caller(length);
}

std::string Tokenizer::name_tokens(std::span<const uint32_t> ids,
                                   const DecodeOptions& options) const {
  std::string names = decode_whole(compiled_->name_decoder(), ids, options, Lease(nullptr), 1);
  if (names.size() == 1) return "[]";
  names.front() = '[';
  names.back() = ']';  // Over the last comma.
  return names;
}

struct DecodeStream::State {
  size_t step(const ct::Word* id, std::span<char> frame) {
    const decode::Decoder& decoder = compiled->decoder;
    if (frame.size() < decoder.frame_size()) fail("a frame needs ", decoder.frame_size(), " bytes");
    Lease lease(session.get());
    return ct::to_caller(
        decoder.step(carried[0], id, ct::from_caller(frame.data()), run_options(options, lease)));
  }

  std::shared_ptr<const Compiled> compiled;
  std::shared_ptr<SessionState> session;
  DecodeOptions options;
  ct::Buffer<decode::StreamState> carried{1};
};

DecodeStream Tokenizer::stream(const DecodeOptions& options) const {
  return DecodeStream(
      std::make_unique<DecodeStream::State>(DecodeStream::State{compiled_, session_, options}));
}

DecodeStream::DecodeStream(std::unique_ptr<State> state) : state_(std::move(state)) {}
DecodeStream::DecodeStream(DecodeStream&&) noexcept = default;
DecodeStream& DecodeStream::operator=(DecodeStream&&) noexcept = default;
DecodeStream::~DecodeStream() = default;

size_t DecodeStream::frame_size() const { return state_->compiled->decoder.frame_size(); }

size_t DecodeStream::push(uint32_t id, std::span<char> frame) {
  return state_->step(ct::from_caller(&id), frame);
}

size_t DecodeStream::finish(std::span<char> frame) {
  const size_t length = state_->step(nullptr, frame);
  ct::wipe(state_->carried.data(), sizeof(decode::StreamState));
  return length;
}

}  // namespace otro
