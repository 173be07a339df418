#include "base/fail.h"
#include "ct/as_one.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "decode/kernels.h"
#include "text/cells.h"
#include "text/utf8.h"

namespace otro::decode {
namespace {

constexpr ct::Mask kNo;

void require_few(size_t words) {
  if (words * Speller::kWordBytes >= text::kMaxCells) fail("too many ids to decode at once");
}

// Repair never shortens a text, and stripping takes one byte.
size_t most_raw_bytes(size_t text_bytes) { return text_bytes + 1; }

// No character has shrunk, so each moves right or stays.
void write_text(text::Cells& characters, ct::Byte* text, size_t capacity) {
  text::encode_utf8(characters, capacity);
  text::to_bytes(characters, text);
}

}  // namespace

// About each id of a list.
struct Decoder::Facts {
  ct::Words flags;
  // A stream leaves these zero.
  ct::Words outlines{flags.size()};
  ct::Words sizes{flags.size()};

  ct::Word first_token_spaces = 0;
  ct::Mask has_token = {};
};

Decoder::List Decoder::start(const ct::Word* ids, size_t count) const {
  require_few(count * outlines_.most_words());
  List list{ct::Words(count), ct::Words(count)};
  ct::copy(ids, count, list.ids.data());
  ct::run(BoundIds{list.ids.data(), count, padding_id()});
  ct::copy(list.ids.data(), count, list.entries.data());
  return list;
}

void Decoder::find_entries(std::span<List> lists, Access access) const {
  ct::as_one(lists, &List::entries, [&](ct::Words& all) { texts_.find_entries(all, access); });
}

void Decoder::drop_silent(List& list, Facts& facts, const RunOptions& options) const {
  facts.flags.clear_overrun();
  if (options.refuse_unknown) {
    if (const auto index = text::first_fault(facts.flags)) throw UnknownIdError(*index);
  }
  ct::run(DropSilentIds{list.ids.data(), list.entries.data(), facts.outlines.data(),
                        facts.sizes.data(), facts.flags.data(), list.ids.size(), padding_id(),
                        options.skip_special ? kIsSpecial : 0, &facts.first_token_spaces,
                        &facts.has_token});
}

void Decoder::strip(text::Cells& characters, ct::Mask* has_text) const {
  if (stripped_byte_)
    ct::run(StripFirst{characters.data(), characters.size(), *stripped_byte_, has_text});
}

text::Cells Decoder::to_characters(text::Cells bytes, size_t most_bytes) const {
  ct::compact(bytes);
  bytes.resize(std::min(bytes.size(), most_bytes));
  text::Cells characters = text::decode_utf8(bytes);
  if (has_fallback_) ct::run(SpoilFallbackRuns{bytes.data(), characters.data(), bytes.size()});
  ct::Mask has_text;
  strip(characters, &has_text);
  return characters;
}

ct::Word Decoder::measure(List& list, const RunOptions& options) const {
  const size_t count = list.ids.size();
  Facts facts{ct::Words(count)};
  texts_.describe(list.entries, facts.sizes.data(), facts.outlines.data());
  outline_of_.look_up(facts.outlines.data(), count, facts.outlines.data());
  options.access.read(facts_, facts.outlines.data(), count, facts.flags.data());
  drop_silent(list, facts, options);

  outlines_.find_entries(facts.outlines, options.access);
  auto outline = outlines_.from_entries(std::move(facts.outlines), count * outlines_.most_words());
  outlines_.find_words({&outline, 1}, options.access);
  const ct::Word outline_bytes =
      ct::sum(text::utf8_widths(to_characters(std::move(outline).cells(&kNo), SIZE_MAX)));
  const ct::Word cut_bytes = ct::sum(facts.sizes);
  ct::Word length;
  ct::run(AddUpLength{&outline_bytes, &cut_bytes, &facts.first_token_spaces, &length});
  return length;
}

Speller::Spelling Decoder::first_words(List list, size_t words, Access access) const {
  require_few(words);
  return access.blocks != nullptr ? texts_.from_blocks(list.ids, words, *access.blocks)
                                  : texts_.from_entries(std::move(list.entries), words);
}

Speller::Spelling Decoder::spell(List list, size_t capacity, Access access) const {
  const size_t words = texts_.most_words(list.ids.size(), most_raw_bytes(capacity));
  return first_words(std::move(list), words, access);
}

void Decoder::find_words(std::span<Speller::Spelling> spellings, Access access) const {
  if (access.blocks == nullptr) texts_.find_words(spellings, access);
}

void Decoder::write(Speller::Spelling spelling, ct::Byte* text, size_t capacity) const {
  text::Cells characters = to_characters(std::move(spelling).cells(&kNo), most_raw_bytes(capacity));
  write_text(characters, text, capacity);
}

ct::Word Decoder::step(StreamState& state, const ct::Word* id, ct::Byte* frame,
                       const RunOptions& options) const {
  List list = start(id, id == nullptr ? 0 : 1);
  if (options.access.blocks == nullptr) find_entries({&list, 1}, options.access);
  Facts facts{ct::Words(list.ids.size())};
  flags_.look_up(list.ids.data(), list.ids.size(), facts.flags.data());
  drop_silent(list, facts, options);
  auto spelling = first_words(std::move(list), texts_.most_words(), options.access);
  find_words({&spelling, 1}, options.access);
  const text::Cells token = std::move(spelling).cells(&state.has_token);
  text::Cells bytes(StreamState::kHeldBytes + token.size());
  ct::copy(state.held, StreamState::kHeldBytes, bytes.data());
  ct::copy(token.data(), token.size(), &bytes[StreamState::kHeldBytes]);
  const ct::Word count = ct::compact(bytes);

  text::Cells characters = text::decode_utf8(bytes);
  if (id != nullptr) {
    ct::run(
        HoldBack{bytes.data(), characters.data(), bytes.size(), &count, &facts.has_token, &state});
  }
  strip(characters, &state.has_text);
  const ct::Word length = ct::sum(text::utf8_widths(characters));
  write_text(characters, frame, frame_size_);
  return length;
}

}  // namespace otro::decode
