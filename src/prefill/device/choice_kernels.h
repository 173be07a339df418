// Greedy decoding, in two steps. The host learns the id only as a secret, and never compares it.
#pragma once

#include <cmath>

#include "prefill/device/numbers.h"

namespace otro::prefill {

constexpr uint32_t kNoId = 0xFFFFFFFF;

struct Candidate {
  // A tie goes to the lower id, as in torch.argmax. NaN never wins.
  OTRO_ON_DEVICE void consider(Candidate other) {
    if (other.logit > logit || (other.logit == logit && other.id < id)) *this = other;
  }
  template <class Team>
  OTRO_ON_DEVICE Candidate best_in(const Team& team) const {
    const float highest = team.max(logit);
    return {highest, team.min(logit == highest ? id : kNoId)};
  }

  float logit = -INFINITY;
  uint32_t id = kNoId;
};

// Finds the best of each segment of the logits.
struct Shortlist {
  static constexpr uint32_t kLanes = 32;
  static constexpr uint32_t kSegment = 512;
  uint32_t items() const { return (vocabulary + kSegment - 1) / kSegment; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t segment, const Team& team) const {
    const uint32_t end = (segment + 1) * kSegment;
    Candidate best;
    for (uint32_t id = end - kSegment + team.lane(); id < end && id < vocabulary;
         id += team.size()) {
      best.consider({logits[id], id});
    }
    best = best.best_in(team);
    if (team.lane() == 0) candidates[segment] = best;
  }

  const float* logits;
  Candidate* candidates;
  uint32_t vocabulary;
};

enum class Verdict : uint32_t { kGoOn, kStop, kUnknownId, kNotANumber };

struct Prediction {
  uint32_t id;
  Verdict verdict;
};

struct Choose {
  static constexpr uint32_t kLanes = 32;
  uint32_t items() const { return 1; }

  template <class T, class Team>
  OTRO_ON_DEVICE void run(uint32_t /*item*/, const Team& team) const {
    Candidate best;
    for (uint32_t i = team.lane(); i < candidate_count; i += team.size()) {
      best.consider(candidates[i]);
    }
    best = best.best_in(team);
    if (team.lane() != 0) return;
    Verdict verdict = best.id == kNoId ? Verdict::kNotANumber : Verdict::kGoOn;
    for (uint32_t i = 0; i < stop_count; ++i) {
      if (stop_ids[i] == best.id) verdict = Verdict::kStop;
    }
    *prediction = {best.id, *has_unknown_id != 0 ? Verdict::kUnknownId : verdict};
    *next_id = best.id == kNoId ? 0 : best.id;
    *has_unknown_id = 0;
  }

  const Candidate* candidates;
  const uint32_t* stop_ids;
  uint32_t* has_unknown_id;
  uint32_t* next_id;
  Prediction* prediction;
  uint32_t candidate_count;
  uint32_t stop_count;
};

}  // namespace otro::prefill
