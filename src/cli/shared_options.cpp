#include <iostream>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"

namespace otro::cli {
namespace {

constexpr std::string_view kBuiltInTokenizer =
#include "builtin_tokenizer.inc"
    ;

}  // namespace

void TokenizerChoice::add_options(CLI::App& command) {
  command
      .add_option("-t,--tokenizer", source_,
                  "A tokenizer.json, a model folder, a compiled file or a Hub name")
      ->envname("OTRO_TOKENIZER")
      ->type_name("TOK")
      ->check([](const std::string& source) { return source.empty() ? "it is empty" : ""; });
  command.add_flag("--offline", options_.offline, "Never download");
  command
      .add_option("--expect-sha256", options_.expected_sha256,
                  "Refuse a tokenizer file with another hash")
      ->type_name("HEX")
      ->check([](const std::string& hex) { return hex.size() == 64 ? "" : "it needs 64 digits"; });
}

Tokenizer TokenizerChoice::load() const {
  if (source_.empty()) {
    std::cerr << "otro: using the small built-in tokenizer; choose a model's with -t\n";
    return Tokenizer::from_bytes(kBuiltInTokenizer, options_);
  }
  ProgressBar bar;
  LoadOptions options = options_;
  options.on_progress = std::ref(bar);
  return Tokenizer::load(source_, options);
}

void TokenizerChoice::require_other_file(const std::string& output) const {
  if (source_.empty()) return;
  otro::require_other_file(output, source_);
  otro::require_other_file(output, std::filesystem::path(source_) / "tokenizer.json");
}

void add_limit_option(CLI::App& command, size_t& max_bytes) {
  command
      .add_option("--max-bytes", max_bytes,
                  join("Refuse larger input (default ", max_bytes >> 20, "MiB)"))
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->check(CLI::Range(size_t{0}, kHighestMaxBytes).description(""))
      ->type_name("SIZE");
}

File open_input(const std::string& path) {
  return path == "-" ? File::standard_input() : File::open(path);
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void print(std::string_view text) {
  naming(kOutputName, [&] { File::standard_output().write(text); });
}

}  // namespace otro::cli
