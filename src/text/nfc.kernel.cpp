#include "text/cell_vector.h"
#include "text/nfc_kernels.h"
#include "text/utf8.h"

namespace otro::text {
namespace {

OTRO_INLINE Word rank_of(Word character) { return character >> kSpareShift & kSpareMask; }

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
  Word starter_position = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Word rank = rank_of(characters[i]);
    starter_position = select(is_zero(rank), i, starter_position);
    keys[i] = (starter_position * (kSpareMask + 1) + rank) << kPositionBits | i;
  }
}

OTRO_KERNEL(FindStarters) {
  const FindStarters job = *this;
  State now = *job.state;
  for (size_t i = 0; i < job.count; ++i) {
    const Word character = job.characters[i];
    const Word point = when(has(character, kText), character & kPayload);
    const Word rank = rank_of(character);
    const Mask joined = has(character, kMarked);
    const Mask is_starter = is_zero(rank);
    job.starters[i] = unless(joined | (rank < now.blocks_below) | is_zero(point), now.starter);
    now.starter = select(joined | is_starter, point, now.starter);
    now.blocks_below = select(joined, now.blocks_below, unless(is_starter, rank + 1U));
  }
  *job.state = now;
}

OTRO_KERNEL(MakePairKeys) {
  const V32 first_mask = splat32((1U << kFirstBits) - 1);
  for (size_t i = 0; i < count; i += kLanes32) {
    store((load(first_roles + i) & first_mask) | hn::AndNot(first_mask, load(second_roles + i)),
          first_roles + i);
  }
}

OTRO_KERNEL(JoinFirstPairs) {
  const JoinFirstPairs job = *this;
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const V32 second = load(job.characters + i) & splat32(kPayload);
    store(load(job.composites + i) | compose_hangul(load(job.starters + i), second),
          job.composites + i);
  }
  Mask busy = *job.starter_is_busy;
  for (size_t i = 0; i < job.count; ++i) {
    const Word character = job.characters[i];
    const Mask joins = ~busy & ~is_zero(job.composites[i]);
    const Mask is_new_starter = is_zero(character & (kMarked | kSpareMask << kSpareShift));
    job.characters[i] = select(joins, kText | kMarked | job.composites[i], character);
    busy = joins | (busy & ~is_new_starter);
  }
  *job.starter_is_busy = busy;
}

OTRO_KERNEL(SettleComposites) {
  Word composite = 0;
  for (size_t i = size; i-- > 0;) {
    const Word character = characters[i];
    const Mask joined = has(character, kMarked);
    const Mask is_starter = ~joined & is_zero(rank_of(character));
    const Word plain = character & (kText | kToken | kPayload);
    const Mask has_none = is_zero(composite);
    characters[i] = unless(joined, select(is_starter & ~has_none, composite, plain));
    composite = unless(is_starter, composite | when(joined & has_none, plain));
  }
}

OTRO_KERNEL(RoundGrowth) { *length = select(*length > capacity, (*length + 63U) & ~63U, capacity); }

}  // namespace otro::text
