// A run of n vectors folds into one, whose lane nk + i serves lanes nk to nk + n - 1 of vector i.

#include "ct/transpose.h"
#include "lookup/candidate_kernels.h"
#include "lookup/slot_vector.h"

namespace otro::lookup {
namespace {

template <size_t kRun>
OTRO_INLINE V8 choose_shelves(const Fold& job, size_t at) {
  const auto takers = [](const Byte* marked, ptrdiff_t step) OTRO_INLINED {
    V8 rest = load(marked + step);
    OTRO_UNROLL
    for (ptrdiff_t i = 2; i < ptrdiff_t{kRun}; ++i) rest |= load(marked + i * step);
    return hn::AndNot(rest, load(marked));
  };
  const uint32_t shelves = job.folding.shelves;
  const V8 all = (takers(job.marks + at + 1 - job.length, 1) & splat8(shelves & kShelvesByStart)) |
                 (takers(job.marks + at, -1) & splat8(shelves & ~kShelvesByStart));
  return all & (splat8(0) - all);
}

// Vector j gets the positions that are j past the start of a run.
template <size_t kRun>
OTRO_INLINE void load_phases(const Byte* from, V8 (&phases)[kRun]) {
  OTRO_UNROLL
  for (size_t i = 0; i < kRun; ++i) phases[i] = load(from + i * kLanes8);
  transpose_runs(phases);
}

template <size_t kRun>
OTRO_INLINE void fold_if_run_is(const Fold& job) {
  if (job.folding.run != kRun) return;
  for (size_t first = 0; first < job.folding.count; first += kRun * kLanes8) {
    OTRO_UNROLL
    for (size_t at = 0; at < kRun * kLanes8; at += kLanes8) {
      store(choose_shelves<kRun>(job, first + at), job.folding.choices + first + at);
    }
    V8 choices[kRun];
    V8 phases[kHashPlanes][kRun];
    load_phases(job.folding.choices + first, choices);
    OTRO_UNROLL
    for (size_t plane = 0; plane < kHashPlanes; ++plane) {
      load_phases(job.hashes[plane] + first, phases[plane]);
    }
    Byte* folded = job.folded_hashes[0] + first / kRun;
    for (uint32_t left = job.folding.shelves; left != 0; left &= left - 1) {
      OTRO_UNROLL
      for (auto& plane : phases) {
        V8 chosen = plane[0];
        OTRO_UNROLL
        for (size_t i = 1; i < kRun; ++i) {
          chosen = select(choices[i] == splat8(left & -left), plane[i], chosen);
        }
        store(chosen, folded);
        folded += job.folded_hashes.stride;
      }
    }
  }
}

}  // namespace

OTRO_KERNEL(MarkBytes) {
  const MarkBytes job = *this;
  for (size_t at = 0; at < job.count; at += kLanes8) {
    const Index indices[] = {index_from_planes(load(job.text + at), splat8(0), splat8(0))};
    V8 results[1][kFolds];
    scan_table(job.table, indices, results);
    OTRO_UNROLL
    for (size_t kind = 0; kind < kFolds; ++kind) store(results[0][kind], job.marks[kind] + at);
  }
}

OTRO_KERNEL(Fold) {
  const Fold job = *this;
  fold_if_run_is<kFoldKinds[0].run>(job);
  fold_if_run_is<kFoldKinds[1].run>(job);
  fold_if_run_is<kFoldKinds[2].run>(job);
}

OTRO_KERNEL(Unfold) {
  const Unfold job = *this;
  const size_t in_run = job.folding.run - 1;
  const V8 run_starts =
      hn::AndNot(splat8(in_run), hn::LoadDup128(hn::ScalableTag<uint8_t>(), kPlacesInBlock));
  for (size_t at = 0; at < job.folding.count; at += kLanes8) {
    const V8 lanes = run_starts + splat8(at / kLanes8 & in_run);
    const V8 choices = load(job.folding.choices + at);
    V8 record[kFetchedPlanes];
    OTRO_UNROLL
    for (size_t i = 0; i < kFetchedPlanes; ++i) record[i] = load(job.records[i] + at);

    const Byte* folded =
        job.folded_records[0] + (at / kLanes8 >> __builtin_ctzl(job.folding.run)) * kLanes8;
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
