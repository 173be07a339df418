#include "measure/bench.h"

#include "cli/model_options.h"
#include "ct/kernel.h"
#include "prefill/timing/sweep.h"

namespace otro::cli {
namespace {

constexpr size_t kSampleBytes = 32768;
constexpr size_t kTimedOutputTokens = 8;

struct Bench {
  void time_engines() const {
    const Tokenizer tokenizer = choice.load();
    std::vector<std::pair<std::string, std::string>> texts;
    texts.reserve(paths.size());
    for (const std::string& path : paths) {
      texts.emplace_back(input_name(path), read_sample(path, tokenizer, max_bytes));
    }
    if (paths.empty()) {
      std::string text;
      while (text.size() < kSampleBytes) text += read_sample("", tokenizer, max_bytes);
      texts.emplace_back("sample text", text.substr(0, kSampleBytes));
    }
    print(join("Vector path ", ct::isa_name(ct::active_isa()), ". Times are medians.\n\n"));
    print(measure::bench_orams(tokenizer));
    for (const auto& [name, text] : texts) {
      print(
          join("\n", name, ", ", text.size(), " bytes\n", measure::bench_engines(tokenizer, text)));
    }
  }

  void time_first_token(const CLI::App& command) {
    if (paths.size() > 1) fail("--ttft takes one file");
    require_writable(json_path);
    require_writable(plot_path);
    const Tokenizer tokenizer = model_choice.open(command, choice);
    const auto prompts =
        prefill::prompts_of(read_sample(paths.empty() ? "" : paths[0], tokenizer, max_bytes),
                            workload.words, tokenizer);
    const prefill::Chunking chunks = chunking.apply(tokenizer, engine.edit());
    model_choice.never_stop();
    prefill::LanguageModel model =
        model_choice.load(prompts.back().tokens, kTimedOutputTokens, chunks.tokens);
    const prefill::Sweep sweep =
        prefill::sweep_ttft({tokenizer, model, prompts, workload.rounds, kTimedOutputTokens},
                            engine.options(), chunks, model_choice.is_simulated());
    print(sweep.table());
    if (!json_path.empty()) naming(json_path, [&] { File::replace(json_path, sweep.json()); });
    if (!plot_path.empty()) naming(plot_path, [&] { File::replace(plot_path, sweep.svg()); });
  }

  void add_ttft_options(CLI::App& command) {
    auto* flag = command.add_flag("--ttft", is_ttft, "Time the first token of a model's answer");
    const std::vector<CLI::Option*> others = command.get_options();
    model_choice.add_options(command);
    add_pool_options(command, engine);
    chunking.add_options(command);
    workload.add_options(command);
    command.add_option("--json", json_path, "Also write every figure")->type_name("FILE");
    command.add_option("--plot", plot_path, "Also draw the ratios, as SVG")->type_name("FILE");
    for (CLI::Option* option : command.get_options()) {
      if (std::ranges::count(others, option) == 0) option->needs(flag);
    }
  }

  TokenizerChoice choice;
  std::vector<std::string> paths;
  size_t max_bytes = kMaxSampleBytes;

  bool is_ttft = false;
  ModelChoice model_choice;
  EngineChoice engine;
  ChunkingChoice chunking;
  WorkloadChoice workload = {{1500, 2000, 2500, 3000, 3500, 4000, 4500, 5000, 5500, 6000, 6500}, 5};
  std::string json_path;
  std::string plot_path;
};

}  // namespace

void add_bench(CLI::App& app) {
  const auto job = std::make_shared<Bench>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time the ORAMs and every engine. Not oblivious");
  job->choice.add_options(command);
  add_limit_option(command, job->max_bytes);
  command.add_option("FILE", job->paths, "Text to time; with none, a built-in sample");
  job->add_ttft_options(command);
  command.callback(
      [job, &command] { job->is_ttft ? job->time_first_token(command) : job->time_engines(); });
}

}  // namespace otro::cli
