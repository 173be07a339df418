#include "measure/leakage.h"

#include "base/fail.h"
#include "cli/commands.h"
#include "format/secret_file.h"
#include "measure/corpus.h"

namespace otro::cli {
namespace {

struct Leakage {
  void run() const {
    measure::Leakage leakage(choice.load(), pad_to);
    print(naming(input_name(path), [&] {
      const ct::Bytes corpus = format::read_secret(open_input(path), max_bytes);
      measure::for_each_prompt({reinterpret_cast<const char*>(corpus.data()), corpus.size()}, field,
                               [&](std::string_view prompt) { leakage.add(prompt); });
      return leakage.report();
    }));
  }

  TokenizerChoice choice;
  std::string path;
  std::string field = "text";
  uint32_t pad_to = 64;
  size_t max_bytes = kDefaultMaxBytes;
};

}  // namespace

void add_leakage(CLI::App& app) {
  const auto job = std::make_shared<Leakage>();
  CLI::App& command =
      *app.add_subcommand("leakage", "Measure what each engine reveals on a corpus. Not oblivious");
  job->choice.add_options(command);
  command.add_option("--field", job->field, "The key of the prompt in each line (default text)")
      ->type_name("KEY");
  command.add_option("--pad-to", job->pad_to, "The padding to measure (default 64)")
      ->check(CLI::Range(1U, kMaxPadTo).description(""))
      ->type_name("N");
  add_limit_option(command, job->max_bytes);
  command.add_option("CORPUS.jsonl", job->path, "One JSON object a line")->required();
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
