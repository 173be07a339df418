#include "text/added_tokens.h"

#include "ct/prefix.h"
#include "text/cell_vector.h"

namespace otro::text {
namespace {

using lookup::LongestMatches;

// Above the kind of each byte, `kinds` takes notes.
constexpr uint32_t kStarts = 1 << 3;
constexpr uint32_t kTaken = 1 << 4;
// Make events that differ from none.
constexpr uint32_t kNo = 1U << 30;
constexpr uint32_t kYes = 1U << 31;

OTRO_INLINE V32 match_plane(const TakeAddedTokens& job, size_t plane, size_t i) {
  return load_widened(job.reversed_matches.planes[plane] + job.size - kLanes32 - i);
}

OTRO_INLINE V32 lengths_at(const TakeAddedTokens& job, size_t i) {
  return hn::Reverse(hn::ScalableTag<uint32_t>(), match_plane(job, LongestMatches::kLength, i));
}

OTRO_INLINE V32 values_at(const TakeAddedTokens& job, size_t i) {
  const auto plane = [&](size_t byte) OTRO_INLINED {
    return match_plane(job, LongestMatches::kValue + byte, i);
  };
  return hn::Reverse(hn::ScalableTag<uint32_t>(), plane(0) | hn::ShiftLeft<8>(plane(1)) |
                                                      hn::ShiftLeft<16>(plane(2)) |
                                                      hn::ShiftLeft<24>(plane(3)));
}

OTRO_INLINE V32 kinds_at(const TakeAddedTokens& job, size_t i) {
  return when(has(load(job.cells + i), kText), load(job.kinds + i));
}

// Puts each token in its last cell, because single_word looks at what follows.
OTRO_INLINE void place_tokens(const TakeAddedTokens& job) {
  const V32 barred = splat32(job.split_special ? AddedTokens::kSpecial : 0);
  Latest<> character;
  Latest<> character_before;
  Latest<> token_end;
  Latest<> token_value;
  Latest<> verdict;
  Latest<> stripping;
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 cell = load(job.cells + i);
    const V32 length = lengths_at(job, i);
    const auto starts = exceeds(length, splat32(0));
    const V32 end = token_end.up_to(when(starts, positions_from(i) + length));
    const auto ends = end == positions_from(i + 1);
    const V32 value = token_value.up_to(when(starts, values_at(job, i) | splat32(kYes)));

    const V32 own_kind = kinds_at(job, i);
    const V32 kind = character.up_to(unless(are_continuations(cell), own_kind | splat32(kYes)));
    const V32 beside =
        when(starts, character_before.before(kind)) | when(ends, kinds_at(job, i + 1));
    const V32 objections =
        barred | when(has(beside, AddedTokens::kWord), splat32(AddedTokens::kSingleWord)) |
        when(has(own_kind, AddedTokens::kUntrusted), splat32(AddedTokens::kControl));
    const auto is_unopposed = (value & objections) == splat32(0);
    const auto taken = both(
        ends,
        has(verdict.up_to(select(is_unopposed, when(starts, splat32(kYes)), splat32(kNo))), kYes));

    const auto is_space = has(kind, AddedTokens::kSpace);
    const V32 strips = stripping.up_to(select(taken, value, unless(is_space, splat32(kNo))));
    store(select(taken, splat32(kToken) | (value & splat32(kPayload)),
                 unless(has(strips, AddedTokens::kStripsRight), cell)),
          job.cells + i);
    store((kind & splat32(AddedTokens::kSpace)) | when(starts, splat32(kStarts)) |
              when(taken, splat32(kTaken) | (value & splat32(AddedTokens::kStripsLeft))),
          job.kinds + i);
  }
}

OTRO_INLINE void erase_before_tokens(const TakeAddedTokens& job) {
  Latest<Sweep::kBackward> span;
  Latest<Sweep::kBackward> stripping;
  for (size_t end = round_up(job.size, kLanes32); end > 0; end -= kLanes32) {
    const size_t i = end - kLanes32;
    const V32 note = load(job.kinds + i);
    const auto taken = has(note, kTaken);
    const V32 later =
        span.before(select(has(note, kStarts), splat32(kNo), when(taken, splat32(kYes))));
    const V32 is_passed = (later & splat32(kYes)) | (note & splat32(AddedTokens::kSpace));
    const V32 strips =
        stripping.up_to(select(taken, note, when(is_passed == splat32(0), splat32(kNo))));
    const auto stays =
        ((later & splat32(kYes)) | (strips & splat32(AddedTokens::kStripsLeft))) == splat32(0);
    const V32 cell = load(job.cells + i);
    store(select(taken, cell, when(stays, cell)), job.cells + i);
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
