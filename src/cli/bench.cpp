#include "measure/bench.h"

#include "base/fail.h"
#include "cli/commands.h"
#include "ct/kernel.h"
#include "format/secret_file.h"

namespace otro::cli {
namespace {

// Path ORAM would take minutes on more.
constexpr size_t kMaxBenchBytes = 1 << 20;
constexpr size_t kSampleBytes = 32768;

struct Bench {
  static std::string sample_text() {
    constexpr std::string_view kProse =
#include "builtin_corpus.inc"
        ;
    std::string text;
    while (text.size() < kSampleBytes) text += kProse;
    return text.substr(0, kSampleBytes);
  }

  void run() const {
    const Tokenizer tokenizer = choice.load();
    std::vector<std::pair<std::string, std::string>> texts;
    for (const std::string& path : paths) {
      naming(input_name(path), [&] {
        const ct::Bytes bytes = format::read_secret(open_input(path), max_bytes);
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        tokenizer.encode(text);  // Refuses a bad file before any output.
        texts.emplace_back(input_name(path), text.substr(format::byte_order_mark_size(bytes)));
      });
    }
    if (paths.empty()) texts.emplace_back("sample text", sample_text());
    print(join("Vector path ", ct::isa_name(ct::active_isa()), ". Times are medians.\n\n"));
    print(measure::bench_orams(tokenizer));
    for (const auto& [name, text] : texts) {
      print(
          join("\n", name, ", ", text.size(), " bytes\n", measure::bench_engines(tokenizer, text)));
    }
  }

  TokenizerChoice choice;
  std::vector<std::string> paths;
  size_t max_bytes = kMaxBenchBytes;
};

}  // namespace

void add_bench(CLI::App& app) {
  const auto job = std::make_shared<Bench>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time the ORAMs and every engine. Not oblivious");
  job->choice.add_options(command);
  add_limit_option(command, job->max_bytes);
  command.add_option("FILE", job->paths, "Text to time; with none, a built-in sample");
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
