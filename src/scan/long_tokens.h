// The tokens that are too long, and too few, to have a lane of the recurrence for each length.
//
// All that end at one position are suffixes of the longest there. So that one is found, and it
// leads to the others, each in the next lane. Where such a chain is longer than the lanes, as with
// runs of spaces, its shortest tokens are pinned: each has a lane to itself, at every position.
#pragma once

#include "lookup/candidate_kernels.h"
#include "lookup/phrase_tables.h"
#include "scan/kernels.h"
#include "scan/numbering.h"

namespace otro::scan {

struct LongTokens {
  // The next token of a chain, for each that the lane before can hold. Entry 0 is for none.
  struct Lane {
    void fields(auto& archive) { archive(values, links, next); }
    bool is_sound() const { return values.planes == 4 && links.planes == 4 && next.planes == 2; }

    ct::Table values;  // The first four planes of Candidates,
    ct::Table links;   // and the others.
    ct::Table next;    // The entry in the next lane.
  };

  LongTokens() = default;
  LongTokens(const std::vector<model::Token>& tokens, const std::vector<Record>& records,
             size_t shortest, size_t most_lanes);

  // Fills one Candidates for each lane. `scratch` has four planes.
  void find_chains(lookup::Planes longest, size_t count, lookup::Planes scratch,
                   lookup::Candidates* candidates) const;

  void fields(auto& archive) {
    archive(phrases, lanes, pinned, longest_suffix, longest_pinned_suffix);
  }

  // A token's value is its entry in the first lane. The tokens that end in it come right after it.
  lookup::PhraseTables phrases;
  std::vector<Lane> lanes;
  Array<PinnedLanes> pinned;
  uint8_t longest_suffix = 1;
  uint8_t longest_pinned_suffix = 1;
};

}  // namespace otro::scan
