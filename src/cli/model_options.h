// The options that generate, tune and bench --ttft share.
#pragma once

#include "cli/commands.h"
#include "prefill/timing/trials.h"

namespace otro::cli {

// -m, and the device that it runs on.
class ModelChoice {
 public:
  void add_options(CLI::App& command);
  // Reads the config and finds the device, which is quick, and returns the model's tokenizer.
  Tokenizer open(const CLI::App& command, TokenizerChoice choice);
  // For prompts up to `prompt_tokens`. The cache holds as much of the answer as the context allows.
  prefill::LanguageModel load(size_t prompt_tokens, size_t output_tokens, uint32_t chunk_tokens,
                              bool keeps_logits = false);

  bool is_simulated() const { return simulated_speed_ > 0; }
  void never_stop() { config_.stop_ids.clear(); }

 private:
  prefill::ModelFiles files_;
  std::string device_kind_ = "cuda";
  double simulated_speed_ = 0;
  bool random_weights_ = false;
  prefill::Config config_;
  std::unique_ptr<prefill::Device> device_;
};

// The chunk sizes, and the file from `otro tune`.
class ChunkingChoice {
 public:
  void add_options(CLI::App& command);
  // Also gives a pool the file's size and epoch. Options on the command line win.
  prefill::Chunking apply(const Tokenizer& tokenizer, EngineOptions& engine) const;

 private:
  std::optional<uint32_t> tokens_;
  std::optional<uint32_t> first_tokens_;
  std::optional<uint32_t> layers_;
  std::string config_;
};

// What to time, and how often.
struct WorkloadChoice {
  void add_options(CLI::App& command);

  std::vector<size_t> words;
  size_t rounds;
};

// The pool's own options, for commands that choose their engines themselves.
void add_pool_options(CLI::App& command, EngineChoice& engine);

// The text of a file to time, which is not secret, or else a built-in sample.
std::string read_sample(const std::string& path, const Tokenizer& tokenizer, size_t max_bytes);
constexpr size_t kMaxSampleBytes = 1 << 20;  // Path ORAM would take minutes on more.

// Fails now if `path`, unless empty, is in no folder that can be written.
void require_writable(const std::string& path);

}  // namespace otro::cli
