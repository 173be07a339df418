#include "cli/model_options.h"

#include <unistd.h>

#include "cli/progress_bar.h"
#include "format/secret_file.h"
#include "prefill/serve/tuning.h"

namespace otro::cli {

void ModelChoice::add_options(CLI::App& command) {
  command.add_option("-m,--model", files_.source, "A model folder or a Hub name")
      ->type_name("MODEL");
  auto* device =
      command.add_option("--device", device_kind_, "The default is cuda; cpu is not oblivious")
          ->check(CLI::IsMember({"cuda", "cpu"}));
  command.add_flag("--random-weights", random_weights_, "Build the model from config.json alone");
  command.add_option("--simulate-prefill", simulated_speed_, "Stand in for a device of this speed")
      ->check(CLI::Range(1.0, 1e12).description(""))
      ->type_name("TOKENS_PER_S")
      ->excludes(device);
}

Tokenizer ModelChoice::open(const CLI::App& command, TokenizerChoice choice) {
  if (files_.source.empty() && !is_simulated()) fail("choose a model with -m");
  // OTRO_TOKENIZER must not give a model another's ids.
  const CLI::Option* typed = command.get_option("--tokenizer");
  if (!files_.source.empty() && std::ranges::count(command.parse_order(), typed) == 0) {
    choice.set_source(files_.source);
  }
  if (is_simulated()) {
    device_ = prefill::simulate_device(simulated_speed_);
    config_ = prefill::placeholder_config();
    return choice.load();
  }
  files_.offline = choice.is_offline();
  config_ = naming(files_.source, [&] { return prefill::read_config(files_); });
  try {
    device_ = prefill::open_device(device_kind_);
  } catch (const Error& error) {
    fail(error.what(), device_kind_ == "cuda" ? " (--device cpu needs no GPU, but leaks)" : "");
  }
  return choice.load();
}

prefill::LanguageModel ModelChoice::load(size_t prompt_tokens, size_t output_tokens,
                                         uint32_t chunk_tokens, bool keeps_logits) {
  if (prompt_tokens == 0) fail("the prompt has no tokens");
  if (prompt_tokens > config_.context) {
    fail("the prompt is too long: it has ", prompt_tokens, " tokens, and the model's context is ",
         config_.context);
  }
  const uint32_t tokens = std::min<size_t>(prompt_tokens + output_tokens - 1, config_.context);
  ProgressBar bar;
  prefill::ModelFiles files = files_;
  files.progress = std::ref(bar);
  return naming(is_simulated() ? "the simulation" : files.source, [&] {
    return prefill::LanguageModel(
        config_, files, std::move(device_),
        {{tokens, chunk_tokens}, random_weights_ || is_simulated(), keeps_logits});
  });
}

void ChunkingChoice::add_options(CLI::App& command) {
  const prefill::Chunking usual;
  command
      .add_option("--chunk-tokens", tokens_,
                  join("The most tokens in one pass (default ", usual.tokens, ")"))
      ->check(CLI::Range(1U, prefill::kMaxChunkTokens).description(""))
      ->type_name("N");
  command
      .add_option("--first-chunk-tokens", first_tokens_,
                  join("Where an ORAM engine's chunks start (default ", usual.first_tokens, ")"))
      ->check(CLI::Range(0U, prefill::kMaxChunkTokens).description(""))
      ->type_name("N");
  command.add_option("--chunk-layers", layers_, "How deep those chunks go (default half of all)")
      ->check(CLI::Range(1U, UINT32_MAX).description(""))
      ->type_name("N");
  command.add_option("--config", config_, "Settings from otro tune")->type_name("FILE");
}

prefill::Chunking ChunkingChoice::apply(const Tokenizer& tokenizer, EngineOptions& engine) const {
  prefill::Chunking chunking;
  if (!config_.empty()) {
    const prefill::Tuning tuning = prefill::read_tuning(config_);
    if (tuning.tokenizer_sha256 != tokenizer.info().sha256) {
      fail(config_, " was tuned for another tokenizer");
    }
    chunking = tuning.chunking;
    if (engine.engine == Engine::kPool && !engine.paper_preset) {
      if (engine.pool_size == 0) engine.pool_size = tuning.pool_size;
      if (engine.epoch == 0) engine.epoch = tuning.epoch;
    }
  }
  if (engine.engine == Engine::kScan) {
    if (first_tokens_.value_or(0) != 0)
      fail("--first-chunk-tokens needs an engine other than scan");
    chunking.first_tokens = 0;
  }
  return {tokens_.value_or(chunking.tokens), first_tokens_.value_or(chunking.first_tokens),
          layers_.value_or(chunking.layers)};
}

void WorkloadChoice::add_options(CLI::App& command) {
  command.add_option("--words", words, "The lengths of the prompts")
      ->check(CLI::Range(1, 1 << 20).description(""))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N,");
  command.add_option("--rounds", rounds, join("Runs of each setting (default ", rounds, ")"))
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
}

void add_pool_options(CLI::App& command, EngineChoice& engine) {
  engine.add_options(command);
  engine.edit().engine = Engine::kPool;
  for (const char* name : {"--engine", "--stats"}) command.remove_option(command.get_option(name));
}

std::string read_sample(const std::string& path, const Tokenizer& tokenizer, size_t max_bytes) {
  if (path.empty()) {
    return
#include "builtin_corpus.inc"
        ;
  }
  return naming(input_name(path), [&] {
    const ct::Bytes bytes = format::read_secret(open_input(path), max_bytes);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    tokenizer.encode(text);  // Refuses a bad file before any output.
    return std::string(without_byte_order_mark(text));
  });
}

void require_writable(const std::string& path) {
  if (path.empty()) return;
  const auto file = std::filesystem::absolute(path);
  if (std::filesystem::is_directory(file)) fail(path, ": it is a folder");
  if (access((std::filesystem::exists(file) ? file : file.parent_path()).c_str(), W_OK) != 0) {
    fail(path, ": ", std::generic_category().message(errno));
  }
}

}  // namespace otro::cli
