#pragma once

#include <variant>
#include <vector>

#include "text/added_tokens.h"
#include "text/nfc.h"
#include "text/rewrite.h"
#include "text/splitter.h"
#include "text/unknown_atoms.h"

namespace otro::text {

using Stage =
    std::variant<AddedTokens, Nfc, MarkerContractor, Prefixer, Replacer, Splitter, UnknownAtoms>;

// Everything that happens to a text before merging. All engines share it.
struct Pipeline {
  void apply(Cells& cells, const RunOptions& options) const;
  std::vector<std::string> names() const;
  void fields(auto& archive) { archive(stages); }

  std::vector<Stage> stages;
};

}  // namespace otro::text
