#include "audit/audit.h"

#include <future>
#include <set>

#include "audit/common/interruption.h"
#include "audit/common/prompts.h"
#include "audit/levels.h"
#include "audit/report/describe.h"
#include "audit/table/trace_file.h"
#include "base/fail.h"
#include "measure/engine_names.h"

namespace otro::audit {
namespace {

constexpr size_t kMostFiles = 64;

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool are_traces(const std::vector<std::string>& files) {
  if (std::ranges::none_of(files, TraceReader::is_trace)) return false;
  const auto other = std::ranges::find_if_not(files, TraceReader::is_trace);
  if (other == files.end()) return true;
  naming(*other, [&] { return File::open(*other); });
  fail(*other, ": it is no trace, and --compare takes prompts or traces, not both");
}

// Reads them through, so that a damaged one is bad input.
TraceHeader check_saved_traces(const AuditOptions& options, const Tokenizer& tokenizer) {
  TraceHeader first = TraceReader(options.files[0]).header;
  for (const std::string& path : options.files) {
    TraceReader reader(path);
    for (Event event{}; reader.next(event);) {
    }
    reader.header.vector_path = first.vector_path;
    if (reader.header != first) {
      fail(path, ": it differs from ", options.files[0], " in a public fact; trace both with the ",
           "same tokenizer, engine, direction, --capacity and --repeat");
    }
  }
  if (!has(measure::kEngineNames, first.engine)) fail(options.files[0], ": its engine is unknown");
  if (options.replay && first.tokenizer_sha256 != tokenizer.info().sha256) {
    fail(options.files[0],
         ": --replay needs the tokenizer that it was made with; give that with -t");
  }
  return first;
}

std::vector<Prompt> read_prompts(const AuditOptions& options, const Tokenizer& tokenizer) {
  if (options.files.empty()) return built_in_prompts(tokenizer);
  std::vector<Prompt> prompts;
  std::set<std::string> texts;
  for (const std::string& path : options.files) {
    prompts.push_back(read_prompt(path));
    texts.insert(prompts.back().text);
  }
  if (texts.size() == 1) fail("the prompts are all the same, so comparing them would show nothing");
  capacity_for(tokenizer, prompts);  // Refuses bad text.
  return prompts;
}

// Empty if the level can see this kind of subject.
std::string why_it_cannot(const Context& context, Level level) {
  if (!context.options.command.empty()) {
    const bool watches = level == Level::kProcess || level == Level::kNative;
    return watches ? "" : "--exec has only the process and native levels";
  }
  return context.prompts.empty() && level != Level::kTable
             ? "saved traces have only the table level"
             : "";
}

// Empty if it runs when no level is named.
std::string why_not_by_default(const AuditOptions& options, Level level) {
  if (!options.command.empty()) {
    return level == Level::kNative ? "ask for it if the program is slow to start" : "";
  }
  if (options.engine.engine == Engine::kScan) return "";
  if (level == Level::kTable || level == Level::kTaint) return "";
  if (level == Level::kStatic && !options.library.empty()) return "";
  return "this engine's claim does not cover it";
}

LevelResult run_level(const Context& shared, Level level) {
  const AuditOptions& options = shared.options;
  const bool is_asked = has(options.levels, name_of(level)) || has(options.levels, "all") ||
                        (level == Level::kStatic && !options.library.empty()) ||
                        (level == Level::kTable && options.replay);
  LevelResult result{level};
  if (!is_asked) {
    result.summary = options.levels.empty() ? why_not_by_default(options, level) : "not asked for";
    if (!result.summary.empty()) return result;
  }
  const Context context{options, shared.tokenizer, shared.prompts, {}, level};
  try {
    const std::string obstacle = why_it_cannot(context, level);
    if (!obstacle.empty()) throw Unavailable{obstacle};
    constexpr decltype(&audit_table) kLevels[] = {audit_table, audit_process, audit_taint,
                                                  audit_native, audit_static};
    (options.command.empty() ? kLevels[static_cast<size_t>(level)] : audit_command)(context,
                                                                                    result);
    result.has_run = true;
  } catch (const Unavailable& unavailable) {
    result.summary = unavailable.reason;
    if (is_asked) result.doubt("it was asked for, and cannot run");
  } catch (const std::exception& error) {
    result.summary = "it did not finish";
    result.doubt(error.what());
  }
  result.seconds = context.level_clock.seconds();
  clear_progress();
  return result;
}

// Tables and kernels are only a part of the process, and scan's claim is about all of it.
void require_whole_process(const Context& context, std::vector<LevelResult>& levels) {
  const AuditOptions& options = context.options;
  if (!options.levels.empty() || context.prompts.empty()) return;
  if (options.engine.engine != Engine::kScan && options.command.empty()) return;
  const auto whole = std::span(levels).subspan(static_cast<size_t>(Level::kProcess), 3);
  if (std::ranges::all_of(whole,
                          [](const auto& level) { return level.verdict() == Verdict::kSkipped; })) {
    whole[0].doubt("no level could watch the whole process; install Valgrind");
  }
}

}  // namespace

Report run_audit(const Tokenizer& tokenizer, AuditOptions options) {
  if (options.files.size() == 1) fail("--compare needs two files or more, or none");
  if (options.files.size() > kMostFiles) fail("--compare takes at most ", kMostFiles, " files");
  if (!options.command.empty()) require_sound_command(options.command);
  if (!options.library.empty()) require_sound_library(options.library);
  Sessions(tokenizer, options.engine).open("");  // Refuses bad sizes.

  std::optional<Interruption> interruption;  // It outlives every temporary folder.
  Context context{options, tokenizer};
  Report report;
  if (!are_traces(options.files)) {
    context.prompts = read_prompts(options, tokenizer);
    describe_run(context, report);
  } else {
    const TraceHeader header = check_saved_traces(options, tokenizer);
    options.engine.engine = measure::engine_named(header.engine);
    describe_traces(options, header, report);
  }
  interruption.emplace();
  std::vector<std::future<LevelResult>> running;
  running.reserve(kLevelNames.size());
  for (size_t level = 0; level < kLevelNames.size(); ++level) {
    running.push_back(
        std::async(std::launch::async, run_level, std::cref(context), static_cast<Level>(level)));
  }
  for (auto& level : running) report.levels.push_back(level.get());
  require_whole_process(context, report.levels);
  for (const LevelResult& level : report.levels)
    report.verdict = std::max(report.verdict, level.verdict());
  return report;
}

}  // namespace otro::audit
