// The paper's time-to-first-token experiment.
#pragma once

#include "prefill/timing/trials.h"

namespace otro::prefill {

struct Sweep {
  struct Point {
    Timings timings;
    double ratio;  // To plain: the median of the ratios within each round.
  };
  struct Series {
    std::string name;
    size_t instances;  // Zero for an engine that has no pool.
    std::vector<Point> points;
  };

  std::string table() const;
  std::string json() const;
  std::string svg() const;

  std::string device;
  bool is_simulated;
  std::vector<Prompt> prompts;
  std::vector<Series> series;
};

// `pool` and `chunking` are for the two settings that have the normal pool.
Sweep sweep_ttft(const Trials& trials, const EngineOptions& pool, Chunking chunking,
                 bool is_simulated);

}  // namespace otro::prefill
