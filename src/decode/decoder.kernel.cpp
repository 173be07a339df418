#include "ct/prefix.h"
#include "decode/kernels.h"
#include "text/utf8.h"

namespace otro::decode {

using namespace ct;
using namespace text;

OTRO_KERNEL(BoundIds) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 id = load(ids + i);
    const V32 padding = splat32(padding_id);
    store(select(id == splat32(UINT32_MAX), padding, hn::Min(id, padding - splat32(1))), ids + i);
  }
}

OTRO_KERNEL(DropSilentIds) {
  const DropSilentIds job = *this;
  Latest<Sweep::kBackward> earliest;
  V32 first_fact = splat32(0);
  for (size_t end = round_up(job.size, kLanes32); end > 0; end -= kLanes32) {
    const size_t i = end - kLanes32;
    const V32 fact = load(job.facts + i);
    const auto stays = (fact & splat32(kIsToken | job.barred_flags)) == splat32(kIsToken);
    store(select(stays, load(job.ids + i), splat32(job.padding_id)), job.ids + i);
    store(when(stays, load(job.entries + i)), job.entries + i);
    store(when(stays, load(job.outlines + i)), job.outlines + i);
    const V32 outline_size = hn::ShiftRight<kOutlineSizeShift>(fact) & splat32(kCountMask);
    store(when(stays, load(job.sizes + i) - outline_size), job.sizes + i);
    first_fact = earliest.up_to(when(stays, fact));
  }
  *job.first_token_spaces = first_lane(first_fact) >> kFirstTokenSpacesShift & kCountMask;
  *job.has_token = has(first_lane(first_fact), kIsToken);
}

OTRO_KERNEL(AddUpLength) { *length = *outline_bytes + *cut_bytes - *first_token_spaces; }

OTRO_KERNEL(SpoilFallbackRuns) {
  const SpoilFallbackRuns job = *this;
  // A run's end is an event, and so is a fault in it.
  const auto events_at = [&](size_t i) OTRO_INLINED {
    return select(has(load(job.bytes + i), kMarked), load(job.characters + i) & splat32(kFault),
                  splat32(1));
  };
  Latest<> earlier;
  for (size_t i = 0; i < job.size; i += kLanes32) {
    store(load(job.bytes + i) | (earlier.up_to(events_at(i)) & splat32(kFault)), job.bytes + i);
  }
  Latest<Sweep::kBackward> later;
  for (size_t end = round_up(job.size, kLanes32); end > 0; end -= kLanes32) {
    const size_t i = end - kLanes32;
    const auto is_spoilt = has(later.up_to(events_at(i)) | load(job.bytes + i), kFault);
    store(select(is_spoilt, splat32(kText | kReplacementCharacter), load(job.characters + i)),
          job.characters + i);
  }
}

OTRO_KERNEL(StripFirst) {
  const Word first = characters[0];
  const auto strips =
      splat32(when(~*has_text & equal(first & kPayload, stripped), 1U)) == splat32(1);
  for (size_t i = 0; i < size; i += kLanes32) {
    store(select(strips, load(characters + i + 1), load(characters + i)), characters + i);
  }
  *has_text = *has_text | has(first, kText);
}

OTRO_KERNEL(HoldBack) {
  Word held[StreamState::kHeldBytes] = {0, 0, 0};
  for (uint32_t i = 0; i < size; ++i) {
    const Word lead = bytes[i] & 0xFFU;
    const Mask reaches_end = equal(i + (characters[i] >> kSpareShift & kSpareMask), *count);
    const Mask waits = has(characters[i], kFault) & reaches_end & (lead >= 0xC2U) & (lead <= 0xF4U);
    characters[i] = unless(waits, characters[i]);
    for (size_t k = 0; k < StreamState::kHeldBytes; ++k)
      held[k] = held[k] | when(waits, bytes[i + k]);
  }
  for (size_t k = 0; k < StreamState::kHeldBytes; ++k) state->held[k] = held[k];
  state->has_token = state->has_token | *step_has_token;
}

}  // namespace otro::decode
