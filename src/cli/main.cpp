#include <csignal>
#include <iostream>

#include "base/fail.h"
#include "cli/commands.h"

namespace {

constexpr int kBadUsageOrInput = 2;

// A file's name may hold anything, but the message stays one line of plain text.
int report(std::string message) {
  for (char& byte : message) {
    if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7F') byte = '?';
  }
  std::cerr << "otro: " << message << '\n';
  return kBadUsageOrInput;
}

int run(int argc, char** argv) {
  CLI::App app("Turns prompts into tokens without showing them to the host.", "otro");
  app.set_version_flag("--version", "otro " OTRO_VERSION);
  app.require_subcommand(0, 1);
  otro::cli::add_encode(app);
  otro::cli::add_decode(app);
  otro::cli::add_compile(app);
  otro::cli::add_info(app);
  otro::cli::add_trace(app);
  otro::cli::add_audit(app);
  otro::cli::add_leakage(app);
  otro::cli::add_bench(app);
  otro::cli::add_generate(app);
  otro::cli::add_tune(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::RuntimeError& verdict) {
    return verdict.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return report(otro::join(error.what(), " (see otro --help)"));
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kBadUsageOrInput;
}

}  // namespace

int main(int argc, char** argv) try {
  // A closed pipe or a size limit is then a failed write like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return run(argc, argv);
} catch (const std::bad_alloc&) {
  return report("out of memory");
} catch (const std::exception& error) {
  return report(error.what());
}
