#include "text/added_tokens.h"

namespace otro::text {

using namespace ct;

namespace {

// What the first pass leaves in `kinds` for the second, above the kind of each byte.
constexpr uint32_t kTaken = 1 << 3;
constexpr unsigned kLengthShift = 24;

// A token is settled at its last byte, because single_word looks at what follows. One that is
// turned down still uses up its span.
OTRO_INLINE void place_tokens(const TakeAddedTokens& job) {
  const uint32_t barred = job.split_special ? AddedTokens::kSpecial : 0;
  Word left = 0;
  Word length = 0;
  Word value = 0;
  Word kind = 0;
  Word kind_before = 0;
  Word kinds_inside = 0;
  Mask stripping;
  for (size_t i = 0; i < job.size; ++i) {
    const Word cell = job.cells[i];
    const size_t reversed = job.size - 1 - i;
    const Mask is_free = is_zero(left);
    length = select(is_free, job.reversed_matches.length(reversed), length);
    value = select(is_free, job.reversed_matches.value(reversed), value);
    kind_before = select(is_free, kind, kind_before);
    kinds_inside = unless(is_free, kinds_inside) | job.kinds[i];
    left = left | when(is_free, length);

    kind = select(is_continuation(cell), kind, when(has(cell, kText), job.kinds[i]));
    const Word kind_after = when(has(job.cells[i + 1], kText), job.kinds[i + 1]);
    const Mask touches_word = has(kind_before | kind_after, AddedTokens::kWord);
    const Word objections = barred | when(touches_word, AddedTokens::kSingleWord) |
                            when(has(kinds_inside, AddedTokens::kUntrusted), AddedTokens::kControl);
    const Mask taken = equal(left, 1U) & is_zero(value & objections);
    left = count_down(left);

    stripping = stripping & has(kind, AddedTokens::kSpace);
    job.cells[i] = select(taken, kToken | (value & kPayload), unless(stripping, cell));
    job.kinds[i] =
        kind | when(taken, kTaken | (value & AddedTokens::kStripsLeft) | length << kLengthShift);
    stripping = select(taken, has(value, AddedTokens::kStripsRight), stripping);
  }
}

OTRO_INLINE void erase_before_tokens(const TakeAddedTokens& job) {
  Word left = 0;
  Mask stripping;
  for (size_t i = job.size; i-- > 0;) {
    const Word note = job.kinds[i];
    const Mask taken = has(note, kTaken);
    const Mask in_token = ~is_zero(left);
    stripping = stripping & (in_token | has(note, AddedTokens::kSpace));
    job.cells[i] = unless((in_token | stripping) & ~taken, job.cells[i]);
    left = count_down(left | note >> kLengthShift);
    stripping = select(taken, has(note, AddedTokens::kStripsLeft), stripping);
  }
}

}  // namespace

OTRO_KERNEL(NoteUntrusted) {
  const NoteUntrusted job = *this;
  for (size_t i = 0; i < job.size; ++i) {
    job.kinds[i] = job.kinds[i] | unless(is_zero(job.untrusted[i]), AddedTokens::kUntrusted);
  }
}

OTRO_KERNEL(TakeAddedTokens) {
  const TakeAddedTokens job = *this;
  place_tokens(job);
  erase_before_tokens(job);
}

}  // namespace otro::text
