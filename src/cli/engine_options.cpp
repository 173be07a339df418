#include <iomanip>
#include <iostream>

#include "base/clock.h"
#include "base/fail.h"
#include "cli/commands.h"
#include "measure/engine_names.h"

namespace otro::cli {

void EngineChoice::add_options(CLI::App& command) {
  options_.engine = Engine::kScan;
  const auto choose = [this](const std::string& name) {
    options_.engine = measure::engine_named(name);
  };
  command
      .add_option_function<std::string>("--engine", choose,
                                        "The default, scan, reveals least; see otro info")
      ->check(CLI::IsMember(measure::kEngineNames));
  command.add_option("--pool-size", options_.pool_size, "ORAM instances for encoding")
      ->check(CLI::Range(1, 1 << 30).description(""))
      ->type_name("N");
  command.add_option("--epoch", options_.epoch, "Accesses between an instance's rebuilds")
      ->check(CLI::Range(1, 1 << 30).description(""))
      ->type_name("N");
  command.add_flag_callback(
      "--no-pad", [this] { options_.pad = false; }, "Do not pad the number of ORAM accesses");
  command
      .add_option_function<std::string>(
          "--preset", [this](const std::string& /*name*/) { options_.paper_preset = true; },
          "Use the paper's epoch and pool size")
      ->check(CLI::IsMember({"paper"}));
  command.add_flag("--stats{text}", stats_format_, "Report on standard error; also --stats=json")
      ->check(CLI::IsMember({"text", "json"}));
}

const EngineOptions& EngineChoice::options() const {
  const bool is_pool = options_.engine == Engine::kPool;
  if (options_.pool_size != 0 && !is_pool) fail("--pool-size needs --engine pool");
  if ((options_.epoch != 0 || options_.paper_preset || !options_.pad) && !is_pool &&
      options_.engine != Engine::kSqrt) {
    fail("--epoch, --preset and --no-pad need --engine pool or sqrt");
  }
  return options_;
}

Session EngineChoice::open(const Tokenizer& tokenizer) const {
  return Sessions(tokenizer, options()).open("");
}

void EngineChoice::report(const Session& session) const {
  if (stats_format_.empty()) return;
  const SessionStats stats = session.stats();
  const std::pair<const char*, std::string> rows[] = {
      {"oram_look_ups", std::to_string(stats.look_ups)},
      {"dummies", std::to_string(stats.dummies)},
      {"epochs", std::to_string(stats.epochs)},
      {"rebuilds", std::to_string(stats.rebuilds)},
      {"stall_seconds", std::to_string(stats.stall_seconds)},
      {"rebuild_cpu_seconds", std::to_string(stats.rebuild_seconds)},
      {"cpu_seconds", std::to_string(seconds_on(CLOCK_PROCESS_CPUTIME_ID))},
      {"oram_bytes", std::to_string(stats.memory_bytes)},
  };
  std::string text;
  for (const auto& [name, value] : rows) {
    text += stats_format_ == "json" ? join(text.empty() ? "{\"" : ", \"", name, "\": ", value)
                                    : join(std::left, std::setw(21), name, value, "\n");
  }
  std::cerr << text << (stats_format_ == "json" ? "}\n" : "");
}

}  // namespace otro::cli
