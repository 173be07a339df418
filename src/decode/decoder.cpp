#include "base/fail.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "decode/kernels.h"
#include "text/cells.h"
#include "text/utf8.h"

namespace otro::decode {
namespace {

constexpr ct::Mask kNo;

// No character has shrunk, so each moves right or stays.
void write_text(text::Cells& characters, ct::Byte* text, size_t capacity) {
  text::encode_utf8(characters, capacity);
  text::to_bytes(characters, text);
}

}  // namespace

struct Decoder::Choice {
  ct::Words ids;
  ct::Words outlines;
  ct::Words cut_bytes;
  ct::Word first_token_spaces = 0;
  ct::Mask has_token = {};
};

Decoder::Choice Decoder::choose(const ct::Word* ids, size_t count, const RunOptions& options,
                                bool with_outlines) const {
  const uint32_t padding_id = outline_of_.entries - 1;
  Choice choice{ct::Words(count), ct::Words(count), ct::Words(count)};
  ct::Words& facts = choice.cut_bytes;
  ct::run(BoundIds{ids, count, padding_id, choice.ids.data()});
  if (with_outlines) {
    options.access.read(outline_of_, choice.ids.data(), count, choice.outlines.data());
    options.access.read(facts_, choice.outlines.data(), count, facts.data());
  } else {
    flags_.look_up(choice.ids.data(), count, facts.data());
  }
  if (options.refuse_unknown) {
    facts.clear_overrun();
    if (const auto index = text::first_fault(facts)) throw UnknownIdError(*index);
  }
  ct::run(DropSilentIds{choice.ids.data(), choice.outlines.data(), facts.data(), count, padding_id,
                        options.skip_special ? kIsSpecial : 0, &choice.first_token_spaces,
                        &choice.has_token});
  return choice;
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

Decoder::Selection Decoder::select(const ct::Word* ids, size_t count,
                                   const RunOptions& options) const {
  const size_t outline_words = count * outlines_.most_words();
  if (outline_words * Speller::kWordBytes >= text::kMaxCells)
    fail("too many ids to decode at once");
  Choice choice = choose(ids, count, options, true);
  text::Cells outline = outlines_.spell(std::move(choice.outlines), outline_words, &kNo,
                                        {options.access.read, options.access.read_nearby});
  const ct::Word outline_bytes =
      ct::sum(text::utf8_widths(to_characters(std::move(outline), SIZE_MAX)));
  const ct::Word cut_bytes = ct::sum(choice.cut_bytes);
  Selection selection{std::move(choice.ids), 0};
  ct::run(AddUpLength{&outline_bytes, &cut_bytes, &choice.first_token_spaces, &selection.length});
  return selection;
}

void Decoder::write(Selection selection, ct::Byte* text, size_t capacity, Access access) const {
  // Repair never shortens a text. Stripping takes one byte, and the first token may lose all of
  // its.
  const size_t most_bytes = capacity + 1;
  const size_t count = selection.ids.size();
  const size_t words = std::min(count * texts_.most_words(),
                                most_bytes / Speller::kWordBytes + count + texts_.most_words());
  if (words * Speller::kWordBytes >= text::kMaxCells) fail("too many ids to decode at once");
  text::Cells characters =
      to_characters(texts_.spell(std::move(selection.ids), words, &kNo, access), most_bytes);
  write_text(characters, text, capacity);
}

ct::Word Decoder::step(StreamState& state, const ct::Word* id, ct::Byte* frame,
                       const RunOptions& options) const {
  Choice choice = choose(id, id == nullptr ? 0 : 1, options, false);
  const text::Cells token =
      texts_.spell(std::move(choice.ids), texts_.most_words(), &state.has_token, options.access);
  text::Cells bytes(StreamState::kHeldBytes + token.size());
  ct::copy(state.held, StreamState::kHeldBytes, bytes.data());
  ct::copy(token.data(), token.size(), &bytes[StreamState::kHeldBytes]);
  const ct::Word count = ct::compact(bytes);

  text::Cells characters = text::decode_utf8(bytes);
  if (id != nullptr) {
    ct::run(
        HoldBack{bytes.data(), characters.data(), bytes.size(), &count, &choice.has_token, &state});
  }
  strip(characters, &state.has_text);
  const ct::Word length = ct::sum(text::utf8_widths(characters));
  write_text(characters, frame, frame_size_);
  return length;
}

}  // namespace otro::decode
