// Finds the instructions whose addresses tell inputs apart, whichever tool watches the runs.
#pragma once

#include "audit/common/context.h"
#include "audit/common/lockstep.h"
#include "audit/common/symbols.h"

namespace otro::audit {

class Tracer {
 public:
  virtual ~Tracer() = default;
  // Gives `lockstep` every instruction and access of one run.
  virtual void trace(const Job& job, Lockstep& lockstep) = 0;

  Symbols symbols;
};

// Compares each job with the first. A difference is a leak if `repeats` more runs of both show it
// in just the same way, and else noise. Returns the instructions of one run.
uint64_t compare_runs(const Context& context, Tracer& tracer, const std::vector<Job>& jobs,
                      size_t repeats, LevelResult& result);

// Does that for otro's own encoding and decoding, and for the known leak.
void compare_own_runs(const Context& context, Tracer& tracer, std::string_view vector_path,
                      LevelResult& result);

}  // namespace otro::audit
