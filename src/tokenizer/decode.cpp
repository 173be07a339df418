#include <ranges>

#include "ct/declassify.h"
#include "tokenizer/compiled.h"
#include "tokenizer/limit.h"
#include "tokenizer/packs.h"
#include "tokenizer/session_state.h"

namespace otro {
namespace {

using decode::Decoder;
using Ids = std::span<const uint32_t>;

decode::RunOptions run_options(const DecodeOptions& options, Lease& lease) {
  return {options.skip_special, options.refuse_unknown, lease.decoding()};
}

Decoder::List start(const Decoder& decoder, Ids ids, const DecodeOptions& options) {
  require_within(options.max_bytes, ids.size_bytes(), "the list of ids");
  return decoder.start(ct::from_caller(ids.data()), ids.size());
}

// Each text goes after what its string holds. for_each(step) runs step(i) for every list.
void decode_pack(const Decoder& decoder, std::span<const Ids> id_lists,
                 std::span<std::string> texts, const DecodeOptions& options, Lease lease,
                 const auto& for_each) {
  const decode::RunOptions run = run_options(options, lease);
  std::vector<Decoder::List> lists;
  for_each([&](size_t i) { lists.push_back(start(decoder, id_lists[i], options)); });
  decoder.find_entries(lists, run.access);

  std::vector<size_t> lengths;
  std::vector<decode::Speller::Spelling> spellings;
  for_each([&](size_t i) {
    lengths.push_back(ct::declassify(decoder.measure(lists[i], run), ct::Reason::kOutputSize));
    require_within(options.max_bytes, lengths[i], "the decoded text");
    spellings.push_back(decoder.spell(std::move(lists[i]), lengths[i], run.access));
  });
  decoder.find_words(spellings, run.access);
  for (auto [spelling, text, length] : std::views::zip(spellings, texts, lengths)) {
    text.append(length, '\0');
    decoder.write(std::move(spelling), ct::from_caller(&text[text.size() - length]), length);
  }
}

std::string decode_after(std::string_view opening, const Decoder& decoder, Ids ids,
                         const DecodeOptions& options, SessionState* session) {
  std::string text(opening);
  decode_pack(decoder, {&ids, 1}, {&text, 1}, options, Lease(session),
              [](const auto& step) { step(0); });
  return text;
}

}  // namespace

std::string Tokenizer::decode(Ids ids, const DecodeOptions& options) const {
  return decode_after("", compiled_->decoder, ids, options, session_.get());
}

std::vector<std::string> Tokenizer::decode_batch(std::span<const Ids> lists,
                                                 const DecodeOptions& options,
                                                 const BatchOptions& batch) const {
  std::vector<size_t> sizes(lists.size());
  std::ranges::transform(lists, sizes.begin(), &Ids::size_bytes);
  std::vector<std::string> texts(lists.size());
  share_out(sizes, batch.threads, [&](size_t begin, size_t end) {
    const auto for_each = [&](const auto& step) {
      for (size_t i = begin; i < end; ++i) as_item(i, [&](size_t item) { step(item - begin); });
    };
    decode_pack(compiled_->decoder, lists.subspan(begin, end - begin),
                std::span(texts).subspan(begin, end - begin), options, Lease(session_.get()),
                for_each);
  });
  return texts;
}

size_t Tokenizer::decode_into(Ids ids, std::span<char> text, const DecodeOptions& options) const {
  require_within(options.max_bytes, text.size(), "the text buffer");
  const Decoder& decoder = compiled_->decoder;
  Lease lease(session_.get());
  const decode::RunOptions run = run_options(options, lease);
  Decoder::List list = start(decoder, ids, options);
  decoder.find_entries({&list, 1}, run.access);
  const ct::Word length = decoder.measure(list, run);
  if (!text.empty()) {
    auto spelling = decoder.spell(std::move(list), text.size(), run.access);
    decoder.find_words({&spelling, 1}, run.access);
    decoder.write(std::move(spelling), ct::from_caller(text.data()), text.size());
  }
  return ct::to_caller(length);
}

std::string Tokenizer::name_tokens(Ids ids, const DecodeOptions& options) const {
  std::string names = decode_after("[", compiled_->name_decoder(), ids, options, nullptr);
  if (names.size() == 1) return "[]";
  names.back() = ']';  // Over the last comma.
  return names;
}

struct DecodeStream::State {
  size_t step(const ct::Word* id, std::span<char> frame) {
    const Decoder& decoder = compiled->decoder;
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
