// The paper's residual-leakage analysis. The host knows the corpus, in which every line is equally
// likely, and asks which one it saw. The corpus is treated as public.
#pragma once

#include <string>
#include <vector>

#include "otro/tokenizer.h"

namespace otro::measure {

class Leakage {
 public:
  Leakage(Tokenizer tokenizer, uint32_t pad_to);

  void add(std::string_view prompt);
  std::string report() const;

  // All that the host could see of one prompt. Sequences are hashed.
  struct Sighting {
    uint64_t bytes = 0;
    uint64_t look_ups = 0;
    uint64_t tokens = 0;
    uint64_t piece_lengths = 0;
    uint64_t keys = 0;
  };

 private:
  Tokenizer tokenizer_;
  uint32_t pad_to_;
  std::vector<Sighting> sightings_;
};

}  // namespace otro::measure
