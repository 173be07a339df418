// Four vectors fold into one, whose lane 4k + i serves lanes 4k to 4k + 3 of vector i.

#include "ct/transpose.h"
#include "lookup/candidate_kernels.h"
#include "lookup/slot_vector.h"

namespace otro::lookup {
namespace {

OTRO_INLINE V8 choose_shelves(const Fold& job, size_t at) {
  const auto takers = [](const Byte* marked, ptrdiff_t step) OTRO_INLINED {
    const V8 rest = load(marked + step) | load(marked + 2 * step) | load(marked + 3 * step);
    return hn::AndNot(rest, load(marked));
  };
  const uint32_t shelves = job.folding.shelves;
  const V8 all = (takers(job.marks + at + 1 - job.length, 1) & splat8(shelves & kShelvesByStart)) |
                 (takers(job.marks + at, -1) & splat8(shelves & ~kShelvesByStart));
  return all & (splat8(0) - all);
}

// Vector j gets the positions that are j past a multiple of four.
OTRO_INLINE void load_phases(const Byte* from, V32 (&phases)[kFold]) {
  OTRO_UNROLL
  for (size_t i = 0; i < kFold; ++i) phases[i] = as<uint32_t>(load(from + i * kLanes8));
  swap_words_and_planes(phases);
}

}  // namespace

OTRO_KERNEL(MarkBytes) {
  const MarkBytes job = *this;
  for (size_t at = 0; at < job.count; at += kLanes8) {
    const Index indices[] = {index_from_planes(load(job.text + at), splat8(0), splat8(0))};
    V8 results[1][1];
    scan_table(job.table, indices, results);
    store(results[0][0], job.marks + at);
  }
}

OTRO_KERNEL(Fold) {
  const Fold job = *this;
  for (size_t first = 0; first < round_up(job.folding.count, kFold * kLanes8);
       first += kFold * kLanes8) {
    OTRO_UNROLL
    for (size_t at = 0; at < kFold * kLanes8; at += kLanes8) {
      store(choose_shelves(job, first + at), job.folding.choices + first + at);
    }
    V32 choices[kFold];
    V32 phases[kHashPlanes][kFold];
    load_phases(job.folding.choices + first, choices);
    OTRO_UNROLL
    for (size_t plane = 0; plane < kHashPlanes; ++plane) {
      load_phases(job.hashes[plane] + first, phases[plane]);
    }
    Byte* folded = job.folded_hashes[0] + first / kFold;
    for (uint32_t left = job.folding.shelves; left != 0; left &= left - 1) {
      OTRO_UNROLL
      for (auto& plane : phases) {
        V8 chosen = as<uint8_t>(plane[0]);
        OTRO_UNROLL
        for (size_t i = 1; i < kFold; ++i) {
          chosen = select(as<uint8_t>(choices[i]) == splat8(left & -left), as<uint8_t>(plane[i]),
                          chosen);
        }
        store(chosen, folded);
        folded += job.folded_hashes.stride;
      }
    }
  }
}

OTRO_KERNEL(Unfold) {
  static constexpr uint8_t kFirstOfFour[] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
  const Unfold job = *this;
  for (size_t at = 0; at < job.folding.count; at += kLanes8) {
    const V8 lanes =
        hn::LoadDup128(hn::ScalableTag<uint8_t>(), kFirstOfFour) + splat8(at / kLanes8 % kFold);
    const V8 choices = load(job.folding.choices + at);
    V8 record[kFetchedPlanes];
    OTRO_UNROLL
    for (size_t i = 0; i < kFetchedPlanes; ++i) record[i] = load(job.records[i] + at);

    const Byte* folded = job.folded_records[0] + at / (kFold * kLanes8) * kLanes8;
    uint64_t highs = job.first_slot_highs;
    for (uint32_t left = job.folding.shelves; left != 0; left &= left - 1, highs >>= 8) {
      const Mask8 is_chosen = choices == splat8(left & -left);
      OTRO_UNROLL
      for (size_t i = 0; i < kFetchedPlanes; ++i, folded += job.folded_records.stride) {
        const V8 plane = load(folded) + splat8(i + 1 == kFetchedPlanes ? highs : 0);
        record[i] = pick_in_block(record[i], is_chosen, plane, lanes);
      }
    }
    OTRO_UNROLL
    for (size_t i = 0; i < kFetchedPlanes; ++i) store(record[i], job.records[i] + at);
  }
}

}  // namespace otro::lookup
