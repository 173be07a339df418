// What every level is given.
#pragma once

#include <filesystem>

#include "audit/common/job.h"
#include "audit/common/result.h"
#include "base/clock.h"

namespace otro::audit {

struct AuditOptions {
  EngineOptions engine = {.engine = Engine::kScan};
  std::vector<std::string> engine_arguments;  // The same, for a child's command line.
  std::vector<std::string> files;             // Prompts or saved traces.
  std::vector<std::string> levels;
  std::string granularity = "byte";
  std::string library;
  std::string command;  // Of another program, with {} for its input.
  bool replay = false;
  size_t traced_bytes = 128;
  double time_limit = 900;  // Seconds for each level.
};

// A private folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(std::string_view name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

struct Context {
  // Shows progress on a terminal, and throws once the level's time is up or it is interrupted.
  void tick(std::string_view activity) const;
  // The low bits of an address that the observer does not see.
  unsigned hidden_bits() const;
  // The command line of a child that runs jobs.
  std::vector<std::string> subject_command() const;

  const AuditOptions& options;
  Tokenizer tokenizer;
  std::vector<Prompt> prompts = {};
  Scratch scratch = {};
  Level level = Level::kTable;
  Stopwatch level_clock{};
  mutable double last_shown = 0;
};

std::string own_executable();
// Relative to the source tree, if it is in there.
std::string source_name(std::string_view path);
void clear_progress();

}  // namespace otro::audit
