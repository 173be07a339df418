#include <csignal>
#include <iostream>
#include <ranges>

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

// Only the named one, if there is one: setting up the others is a quarter of a short run.
void add_commands(CLI::App& app, std::string_view named) {
  using namespace otro::cli;
  const std::pair<std::string_view, void (*)(CLI::App&)> commands[] = {
      {"encode", add_encode},   {"decode", add_decode}, {"compile", add_compile},
      {"info", add_info},       {"trace", add_trace},   {"audit", add_audit},
      {"leakage", add_leakage}, {"bench", add_bench},   {"generate", add_generate},
      {"tune", add_tune}};
  const bool is_known = std::ranges::contains(commands | std::views::keys, named);
  for (const auto& [name, add] : commands) {
    if (!is_known || name == named) add(app);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Turns prompts into tokens without showing them to the host.", "otro");
  app.set_version_flag("--version", "otro " OTRO_VERSION);
  app.require_subcommand(0, 1);
  add_commands(app, argc > 1 ? argv[1] : "");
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
