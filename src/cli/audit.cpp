#include "audit/process/subject.h"
#include "audit/report/formats.h"
#include "base/fail.h"
#include "cli/commands.h"
#include "measure/engine_names.h"

namespace otro::cli {
namespace {

constexpr int kLeakFound = 1;
constexpr int kInconclusive = 3;

std::vector<std::string> arguments_for(const EngineOptions& engine) {
  std::vector<std::string> words = {"--engine",
                                    measure::kEngineNames[static_cast<size_t>(engine.engine)]};
  if (engine.pool_size != 0) words.push_back(join("--pool-size=", engine.pool_size));
  if (engine.epoch != 0) words.push_back(join("--epoch=", engine.epoch));
  if (engine.paper_preset) words.emplace_back("--preset=paper");
  if (!engine.pad) words.emplace_back("--no-pad");
  return words;
}

struct Audit {
  struct Output {
    const char* option;
    std::string (*format)(const audit::Report&);
    std::string path = {};
  };

  void write_files(const audit::Report* report) const {
    for (const Output& output : outputs) {
      if (output.path.empty()) continue;
      naming(output.path,
             [&] { File::create(output.path).write(report ? output.format(*report) : ""); });
    }
  }

  void run() {
    options.engine = engine.options();
    options.engine_arguments = arguments_for(options.engine);
    std::erase(options.files, "");
    const Tokenizer tokenizer = choice.load();
    for (const Output& output : outputs) {
      for (const std::string& input : options.files) require_other_file(output.path, input);
      require_other_file(output.path, options.library);
      choice.require_other_file(output.path);
    }
    // A bad path is refused before the wait, and no old report outlives a failure.
    write_files(nullptr);
    const audit::Report report = audit::run_audit(tokenizer, options);
    print(audit::as_text(report));
    write_files(&report);
    if (report.verdict == audit::Verdict::kLeak) throw CLI::RuntimeError(kLeakFound);
    if (report.verdict != audit::Verdict::kPass) throw CLI::RuntimeError(kInconclusive);
  }

  TokenizerChoice choice;
  EngineChoice engine;
  audit::AuditOptions options;
  Output outputs[3] = {
      {"--json", audit::as_json}, {"--sarif", audit::as_sarif}, {"--html", audit::as_html}};
};

// The child that the auditor watches.
struct AuditSubject {
  void run() const {
    const Session session = engine.open(choice.load());
    if (!served.empty()) audit::serve_jobs(session, engine.options().engine, served);
    audit::run_jobs(session, paths);
  }

  TokenizerChoice choice;
  EngineChoice engine;
  std::string served;
  std::vector<std::string> paths;
};

void add_audit_subject(CLI::App& app) {
  const auto job = std::make_shared<AuditSubject>();
  CLI::App& command = *app.add_subcommand("audit-subject")->group("");
  job->choice.add_options(command);
  job->engine.add_options(command);
  command.add_option("--serve", job->served);
  command.add_option("JOB", job->paths);
  command.callback([job] { job->run(); });
}

}  // namespace

void add_audit(CLI::App& app) {
  const auto job = std::make_shared<Audit>();
  audit::AuditOptions& options = job->options;
  CLI::App& command =
      *app.add_subcommand("audit", "Look for leaks. Exits 0 for none, 1 for a leak, 3 if unsure");
  job->choice.add_options(command);
  job->engine.add_options(command);
  command.remove_option(command.get_option("--stats"));
  command
      .add_option("--compare", options.files,
                  "Prompts or saved traces; with none, built-in prompts")
      ->expected(0, CLI::detail::expected_max_vector_size)
      ->type_name("FILE");
  std::vector<std::string> levels = audit::kLevelNames;
  levels.emplace_back("all");
  command.add_option("--level", options.levels, "By default, those that the engine's claim covers")
      ->delimiter(',')
      ->check(CLI::IsMember(levels));
  command.add_option("--granularity", options.granularity, "What the observer sees (default byte)")
      ->check(CLI::IsMember({"byte", "line", "page"}));
  auto* replay =
      command.add_flag("--replay", options.replay, "Try to rebuild each prompt from its trace");
  auto* library =
      command.add_option("--library", options.library, "Give the static level this file")
          ->type_name("LIB.so");
  command
      .add_option("--exec", options.command, "Audit another program; {} stands for its input file")
      ->type_name("'COMMAND {}'")
      ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; })
      ->excludes(replay, library, "--engine");
  command
      .add_option("--traced-bytes", options.traced_bytes,
                  "Of each prompt, for process and native (default 128)")
      ->check(CLI::Range(4, 1 << 20).description(""))
      ->type_name("N");
  command.add_option("--time-limit", options.time_limit, "For each level (default 900)")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SECONDS");
  for (Audit::Output& output : job->outputs) {
    command.add_option(output.option, output.path, "Write this report too")->type_name("FILE");
  }
  command.callback([job] { job->run(); });
  add_audit_subject(app);
}

}  // namespace otro::cli
