#include "audit/common/context.h"

#include <unistd.h>

#include <iostream>

#include "audit/common/interruption.h"
#include "base/fail.h"

namespace otro::audit {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "otro-audit-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a temporary folder");
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Context::tick(std::string_view activity) const {
  Interruption::throw_if_pending();
  const double seconds = level_clock.seconds();
  if (seconds > options.time_limit) {
    fail("it passed its time limit of ", options.time_limit, " s; --time-limit raises that");
  }
  // A log gets a line now and then, and a terminal one line that changes.
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (std::abs(seconds - last_shown) < (is_terminal ? 0.5 : 30)) return;
  last_shown = seconds;
  std::cerr << join(is_terminal ? "\r\033[K" : "", "otro: ", name_of(level), ", ",
                    static_cast<int>(seconds), " s: ", activity, is_terminal ? "" : "\n");
}

void clear_progress() {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K";
}

unsigned Context::hidden_bits() const {
  if (options.granularity == "page") return 12;
  return options.granularity == "line" ? 6 : 0;
}

std::vector<std::string> Context::subject_command() const {
  const std::string compiled = scratch / "tokenizer.otro";
  if (!std::filesystem::exists(compiled)) tokenizer.save(compiled);
  std::vector<std::string> command = {own_executable(), "audit-subject", "-t", compiled};
  command.insert(command.end(), options.engine_arguments.begin(), options.engine_arguments.end());
  return command;
}

std::string own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string source_name(std::string_view path) {
  constexpr std::string_view kThisFile = __FILE__;
  const std::string_view root = kThisFile.substr(0, kThisFile.rfind("src/audit/"));
  return std::string(path.substr(path.starts_with(root) ? root.size() : 0));
}

}  // namespace otro::audit
