// The paper's offline profiling, for the pool engine.
#pragma once

#include "prefill/serve/tuning.h"
#include "prefill/timing/trials.h"

namespace otro::prefill {

struct SearchSpace {
  std::vector<uint32_t> chunks = {2048, 8192};
  std::vector<uint32_t> first_chunks = {256, 512, 1024};
  std::vector<uint32_t> layers = {};  // If empty: a quarter of the model's, a third, half and all.
  std::vector<size_t> pool_sizes = {};  // If empty: half the default, the default, and twice that.
};

struct TuningResult {
  std::string table;
  std::optional<Tuning> best;  // Absent if every setting starves the device.
};

TuningResult tune(const Trials& trials, const EngineOptions& pool, SearchSpace space);

}  // namespace otro::prefill
