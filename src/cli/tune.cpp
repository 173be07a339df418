#include "cli/model_options.h"
#include "prefill/timing/tuner.h"

namespace otro::cli {
namespace {

struct Tune {
  void run(const CLI::App& command) {
    require_writable(output);
    const Tokenizer tokenizer = choice.open(command, tokenizer_choice);
    const auto prompts =
        prefill::prompts_of(read_sample(path, tokenizer, max_bytes), workload.words, tokenizer);
    prefill::LanguageModel model =
        choice.load(prompts.back().tokens, 1, std::ranges::max(space.chunks));
    const prefill::TuningResult result =
        prefill::tune({tokenizer, model, prompts, workload.rounds, 1}, engine.options(), space);
    print(result.table);
    if (!result.best)
      fail("every setting starves the device; try larger pools, first chunks or depths");
    prefill::write_tuning(*result.best, output);
  }

  ModelChoice choice;
  TokenizerChoice tokenizer_choice;
  EngineChoice engine;
  WorkloadChoice workload = {{1500, 4000, 6500}, 3};
  prefill::SearchSpace space;
  std::string output = "otro-tuning.json";
  std::string path;
  size_t max_bytes = kMaxSampleBytes;
};

}  // namespace

void add_tune(CLI::App& app) {
  const auto job = std::make_shared<Tune>();
  CLI::App& command =
      *app.add_subcommand("tune", "Find chunk and pool sizes for generate. Not oblivious");
  job->choice.add_options(command);
  job->tokenizer_choice.add_options(command);
  add_pool_options(command, job->engine);
  command.remove_option(command.get_option("--pool-size"));
  job->workload.add_options(command);
  const auto add_list = [&](const char* name, auto& sizes, const char* help) {
    command.add_option(name, sizes, help)
        ->check(CLI::Range(1U, prefill::kMaxChunkTokens).description(""))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("N,");
  };
  add_list("--chunk-tokens", job->space.chunks, "The chunk sizes to try");
  add_list("--first-chunk-tokens", job->space.first_chunks, "The first chunk's sizes to try");
  add_list("--chunk-layers", job->space.layers, "The chunks' depths to try");
  add_list("--pool-size", job->space.pool_sizes, "The pool sizes to try");
  command.add_option("-o,--output", job->output, "The file to write (default otro-tuning.json)")
      ->type_name("FILE");
  add_limit_option(command, job->max_bytes);
  command.add_option("FILE", job->path, "Text like your prompts; with none, a built-in sample");
  command.callback([job, &command] { job->run(command); });
}

}  // namespace otro::cli
