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
  ct::Words facts{ids.size()};
  // A stream leaves these zero.
  ct::Words entries{ids.size()};
  ct::Words outlines{ids.size()};
  ct::Words sizes{ids.size()};

  ct::Word first_token_spaces = 0;
  ct::Mask has_token = {};
};

ct::Words Decoder::bounded(const ct::Word* ids, size_t count) const {
  ct::Words result(count);
  ct::copy(ids, count, result.data());
  ct::run(BoundIds{result.data(), count, padding_id()});
  return result;
}

void Decoder::drop_silent(Choice& choice, const RunOptions& options) const {
  choice.facts.clear_overrun();
  if (options.refuse_unknown) {
    if (const auto index = text::first_fault(choice.facts)) throw UnknownIdError(*index);
  }
  ct::run(DropSilentIds{choice.ids.data(), choice.entries.data(), choice.outlines.data(),
                        choice.sizes.data(), choice.facts.data(), choice.ids.size(), padding_id(),
                        options.skip_special ? kIsSpecial : 0, &choice.first_token_spaces,
                        &choice.has_token});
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
  const Access access = options.access;
  Choice choice{bounded(ids, count)};
  choice.entries = texts_.entries_of(choice.ids, access);
  texts_.describe(choice.entries, choice.sizes.data(), choice.outlines.data());
  outline_of_.look_up(choice.outlines.data(), count, choice.outlines.data());
  access.read(facts_, choice.outlines.data(), count, choice.facts.data());
  drop_silent(choice, options);

  text::Cells outline =
      outlines_.from_entries(outlines_.entries_of(choice.outlines, access), outline_words, access)
          .cells(&kNo);
  const ct::Word outline_bytes =
      ct::sum(text::utf8_widths(to_characters(std::move(outline), SIZE_MAX)));
  const ct::Word cut_bytes = ct::sum(choice.sizes);
  Selection selection{std::move(choice.ids), std::move(choice.entries), 0};
  ct::run(AddUpLength{&outline_bytes, &cut_bytes, &choice.first_token_spaces, &selection.length});
  return selection;
}

void Decoder::write(Selection selection, ct::Byte* text, size_t capacity, Access access) const {
  // Repair never shortens a text, and stripping takes one byte.
  const size_t most_bytes = capacity + 1;
  const size_t words = texts_.most_words(selection.ids.size(), most_bytes);
  if (words * Speller::kWordBytes >= text::kMaxCells) fail("too many ids to decode at once");
  text::Cells bytes =
      (access.blocks != nullptr ? texts_.from_blocks(selection.ids, words, *access.blocks)
                                : texts_.from_entries(std::move(selection.entries), words, access))
          .cells(&kNo);
  text::Cells characters = to_characters(std::move(bytes), most_bytes);
  write_text(characters, text, capacity);
}

ct::Word Decoder::step(StreamState& state, const ct::Word* id, ct::Byte* frame,
                       const RunOptions& options) const {
  Choice choice{bounded(id, id == nullptr ? 0 : 1)};
  flags_.look_up(choice.ids.data(), choice.ids.size(), choice.facts.data());
  drop_silent(choice, options);
  const Access access = options.access;
  const size_t words = texts_.most_words();
  const Speller::Spelt spelt =
      access.blocks != nullptr
          ? texts_.from_blocks(choice.ids, words, *access.blocks)
          : texts_.from_entries(texts_.entries_of(choice.ids, access), words, access);
  const text::Cells token = spelt.cells(&state.has_token);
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
