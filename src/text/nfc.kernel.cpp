#include "ct/prefix.h"
#include "text/cell_vector.h"
#include "text/nfc_kernels.h"
#include "text/utf8.h"

namespace otro::text {
namespace {

OTRO_INLINE Word rank_of(Word character) { return character >> kSpareShift & kSpareMask; }

OTRO_INLINE V32 ranks_of(V32 characters) {
  return hn::ShiftRight<kSpareShift>(characters) & splat32(kSpareMask);
}
OTRO_INLINE auto are_lone_starters(V32 characters) {
  return bits_are(characters, kMarked | kSpareMask << kSpareShift, 0);
}

constexpr uint32_t kEvent = kFault;  // Keeps a value of zero from being no event.

// Hangul composes by arithmetic (Unicode section 3.12), so its syllables are never decomposed.
OTRO_INLINE V32 compose_hangul(V32 first, V32 second) {
  constexpr uint32_t kLeads = 19;
  constexpr uint32_t kVowels = 21;
  constexpr uint32_t kTails = 28;
  const V32 lead = first - splat32(0x1100);
  const V32 vowel = second - splat32(0x1161);
  const V32 syllable = first - splat32(0xAC00);
  const V32 tail = second - splat32(0x11A7);
  const V32 open = splat32(0xAC00) + (lead * splat32(kVowels) + vowel) * splat32(kTails);
  const auto opens = both(lead < splat32(kLeads), vowel < splat32(kVowels));
  // 37450 / 2^20 is close enough to 1 / kTails for every syllable.
  const auto has_no_tail =
      hn::ShiftRight<20>(syllable * splat32(37450)) * splat32(kTails) == syllable;
  const auto closes = both(both(syllable < splat32(kLeads * kVowels * kTails), has_no_tail),
                           tail - splat32(1) < splat32(kTails - 1));
  return when(opens, open) | when(closes, first + tail);
}

}  // namespace

OTRO_KERNEL(EmitParts) {
  const EmitParts job = *this;
  State now = *job.state;
  const auto emit = [&](size_t slot, size_t position) OTRO_INLINED {
    const Word part = now.waiting[0];
    OTRO_UNROLL
    for (size_t k = 0; k < Nfc::kMaxParts; ++k) {
      now.waiting[k] = k + 1 < Nfc::kMaxParts ? now.waiting[k + 1] : 0U;
    }
    job.slots[slot] = part;
    const Word run = unless(is_zero(rank_of(part)), now.marks_in_run + 1U);
    now.marks_in_run = run | when(is_zero(part), now.marks_in_run);
    const Mask too_long = now.marks_in_run > Nfc::kMaxMarks;
    now.first_fault =
        min(now.first_fault, static_cast<uint32_t>(position) | unless(too_long, kNoFault));
  };
  for (size_t i = 0; i < job.count; ++i) {
    const size_t position = job.first + i;
    const Word cell = job.characters[position];
    const Mask has_entry = has(cell & job.parts[0][i], kText);
    OTRO_UNROLL
    for (size_t k = 0; k < Nfc::kMaxParts; ++k) {
      const Word otherwise = k == 0 ? cell & (kText | kToken | kPayload) : 0U;
      now.waiting[k] = now.waiting[k] | select(has_entry, job.parts[k][i], otherwise);
    }
    emit(slots_for(position), position);
    if (position % 2 == 1) emit(slots_for(position) + 1, position);
  }
  *job.state = now;
}

OTRO_KERNEL(MakeOrderKeys) {
  Latest<> starter;
  for (size_t i = 0; i < count; i += kLanes32) {
    const V32 rank = ranks_of(load(characters + i));
    const V32 run = starter.up_to(when(rank == splat32(0), positions_from(i + 1)));
    store(hn::ShiftLeft<kPositionBits>(run * splat32(kSpareMask + 1) + rank) | positions_from(i),
          keys + i);
  }
}

OTRO_KERNEL(FindStarters) {
  const FindStarters job = *this;
  Latest<> starter(job.state->starter);
  Latest<> unjoined(job.state->unjoined);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const V32 character = load(job.characters + i);
    const V32 point = when(has(character, kText), character & splat32(kPayload));
    const V32 rank = ranks_of(character);
    const auto joined = has(character, kMarked);
    const V32 first =
        starter.before(when(unless(joined, rank) == splat32(0), point | splat32(kEvent)));
    const V32 blocker =
        unjoined.before(unless(joined, rank | splat32(kEvent))) & splat32(kSpareMask);
    const auto may_join = both(exceeds(hn::Max(rank, splat32(1)), blocker),
                               exceeds(unless(joined, point), splat32(0)));
    store(when(may_join, without(first, kEvent)), job.starters + i);
  }
  *job.state = {starter.event(), unjoined.event()};
}

OTRO_KERNEL(MakePairKeys) {
  for (size_t i = 0; i < count; i += kLanes32) {
    store(load(firsts + i) | hn::ShiftLeft<kFirstBits>(load(seconds + i)), firsts + i);
  }
}

OTRO_KERNEL(DropOverlaps) {
  const DropOverlaps job = *this;
  const V32 parity = (positions_from(0) & splat32(1)) | splat32(kEvent);
  Latest<> breaks(*job.last_break);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const V32 composite = load(job.composites + i);
    const auto links =
        both(are_lone_starters(load(job.characters + i)), exceeds(composite, splat32(0)));
    const auto overlaps = both(links, breaks.up_to(unless(links, parity)) == parity);
    store(unless(overlaps, composite), job.composites + i);
  }
  *job.last_break = breaks.event();
}

OTRO_KERNEL(JoinFirstPairs) {
  const JoinFirstPairs job = *this;
  Latest<> pairing(*job.last_pairing);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const V32 character = load(job.characters + i);
    const V32 composite = load(job.composites + i) |
                          compose_hangul(load(job.starters + i), character & splat32(kPayload));
    const V32 earlier =
        pairing.before(composite | when(are_lone_starters(character), splat32(kEvent)));
    const auto joins = both(exceeds(composite, splat32(0)), bits_are(earlier, kPayload, 0));
    store(select(joins, splat32(kText | kMarked) | composite, character), job.characters + i);
  }
  *job.last_pairing = pairing.event();
}

OTRO_KERNEL(SettleComposites) {
  Latest<Sweep::kBackward> joiner;
  Latest<Sweep::kBackward> last_joiner;
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = characters + end - kLanes32;
    const V32 character = load(at);
    const auto joined = has(character, kMarked);
    const V32 plain = character & splat32(kText | kToken | kPayload);
    const V32 boundary = when(are_lone_starters(character), splat32(kEvent));
    const V32 joins = when(joined, plain);
    const V32 last =
        last_joiner.before(boundary | unless(has(joiner.before(boundary | joins), kText), joins));
    store(unless(joined, select(both(are_lone_starters(character), has(last, kText)), last, plain)),
          at);
  }
}

OTRO_KERNEL(RoundGrowth) { *length = select(*length > capacity, (*length + 63U) & ~63U, capacity); }

}  // namespace otro::text
