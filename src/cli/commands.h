// Each command adds itself to the parser, and runs from its callback.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "base/file.h"
#include "otro/session.h"

namespace otro::cli {

void add_encode(CLI::App& app);
void add_decode(CLI::App& app);
void add_compile(CLI::App& app);
void add_info(CLI::App& app);
void add_leakage(CLI::App& app);
void add_trace(CLI::App& app);
void add_audit(CLI::App& app);
void add_bench(CLI::App& app);
void add_generate(CLI::App& app);
void add_tune(CLI::App& app);

// -t, and the options that go with it.
class TokenizerChoice {
 public:
  void add_options(CLI::App& command);
  Tokenizer load() const;
  // Refuses an output that would overwrite the tokenizer.
  void require_other_file(const std::string& output) const;
  std::string name() const { return source_.empty() ? "built-in" : source_; }
  void set_source(const std::string& source) { source_ = source; }
  bool is_offline() const { return options_.offline; }

 private:
  std::string source_;
  LoadOptions options_;
};

// --engine, and the options that go with it.
class EngineChoice {
 public:
  void add_options(CLI::App& command);
  // Refuses options that do not go with the engine.
  const EngineOptions& options() const;
  EngineOptions& edit() { return options_; }
  Session open(const Tokenizer& tokenizer) const;
  // Writes the statistics to standard error, if they were asked for.
  void report(const Session& session) const;

 private:
  EngineOptions options_;
  std::string stats_format_;
};

void add_limit_option(CLI::App& command, size_t& max_bytes);

// "-" is standard input.
File open_input(const std::string& path);
std::string input_name(const std::string& path);
constexpr const char* kOutputName = "standard output";
void print(std::string_view text);

}  // namespace otro::cli
