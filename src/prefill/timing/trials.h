// Times whole requests under several settings, interleaved. The prompts here are public.
#pragma once

#include <algorithm>

#include "prefill/serve/pipeline.h"

namespace otro::prefill {

struct Prompt {
  size_t words;
  std::string text;
  size_t tokens;
};

// The first so many words of `text`, which is repeated with a line break until it has enough.
std::vector<Prompt> prompts_of(std::string_view text, std::vector<size_t> word_counts,
                               const Tokenizer& tokenizer);

struct Setting {
  std::string name;
  Session session;
  Chunking chunking;
};

// Its ORAMs may take all the memory that is free.
Session open_for_trials(const Tokenizer& tokenizer, EngineOptions options);

// One setting's runs on one prompt.
using Runs = std::vector<Timings>;

struct Trials {
  // By prompt and then by setting. Every run begins with its ORAMs ready.
  std::vector<std::vector<Runs>> run(const std::vector<Setting>& settings) const;

  const Tokenizer& tokenizer;
  LanguageModel& model;
  std::vector<Prompt> prompts;
  size_t rounds;
  size_t output_tokens;
};

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// Each time is the median of its own.
Timings median(const Runs& runs);

}  // namespace otro::prefill
