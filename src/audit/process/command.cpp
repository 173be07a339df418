// The process and native levels on another program, from the moment that it opens its input.

#include <wordexp.h>

#include "audit/common/prompts.h"
#include "audit/levels.h"
#include "audit/process/lackey.h"
#include "audit/process/native.h"
#include "audit/process/subject.h"
#include "base/fail.h"
#include "base/public_text.h"

namespace otro::audit {
namespace {

// A branch on a fair coin passes for a leak once in 2^(2 * kRepeats + 1) audits.
constexpr size_t kRepeats = 4;

// As a shell splits them, but nothing is run.
std::vector<std::string> words_of(const std::string& command, const std::string& input) {
  constexpr std::string_view kStandIn = "OTRO_AUDIT_INPUT";
  wordexp_t parsed;
  if (wordexp(replace_all(command, "{}", kStandIn).c_str(), &parsed, WRDE_NOCMD) != 0) {
    fail("--exec takes one program and its arguments; put pipes and the like in a script");
  }
  std::vector<std::string> words(parsed.we_wordv, parsed.we_wordv + parsed.we_wordc);
  wordfree(&parsed);
  for (std::string& word : words) word = replace_all(word, kStandIn, input);
  return words;
}

class CommandTracer final : public Tracer {
 public:
  CommandTracer(const Context& context, std::vector<std::string> words)
      : context_(context), command_(LackeyLog::command()) {
    command_.insert(command_.end(), {"--trace-syscalls=yes", "--trace-children=yes", "--"});
    std::ranges::move(words, std::back_inserter(command_));
  }
  static std::string input_path(const Context& context) { return context.scratch / "input.txt"; }

  void trace(const Job& job, Lockstep& lockstep) override {
    const std::string input = input_path(context_);
    std::filesystem::copy_file(job.path, input, std::filesystem::copy_options::overwrite_existing);
    symbols = Symbols();
    LackeyLog log(symbols);
    Lockstep* sink = nullptr;
    Child child(context_, command_, "/dev/null");
    const auto on_line = [&](std::string_view line) {
      if (sink == nullptr && line.starts_with("SYSCALL")) {
        if (line.contains("sys_execve")) symbols = Symbols();
        if (line.contains("sys_open") && line.contains(input)) sink = &lockstep;
      }
      log.read(line, sink);
      return true;
    };
    child.read_log(on_line, job.name);
    if (!child.has_succeeded()) fail(child.failure(/*quotes_it=*/false), " on ", job.name);
    if (sink == nullptr) fail("the program never opened the file that {} stands for");
  }

 private:
  const Context& context_;
  std::vector<std::string> command_;
};

std::unique_ptr<Tracer> tracer_of(const Context& context, std::vector<std::string> words) {
  if (context.level == Level::kNative) {
    return step_command(context, std::move(words), CommandTracer::input_path(context));
  }
  return std::make_unique<CommandTracer>(context, std::move(words));
}

// Inputs of one size, so that length alone makes no difference.
std::vector<Job> write_inputs(const Context& context, std::vector<Prompt> prompts) {
  size_t size = 0;
  for (const Prompt& prompt : prompts) size = std::max(size, prompt.text.size());
  std::vector<Job> jobs;
  for (Prompt& prompt : prompts) {
    prompt.text.resize(size, ' ');
    const std::string path = context.scratch / join("input-", jobs.size());
    File::create(path).write(prompt.text);
    jobs.push_back({Work::kEncode, {static_cast<uint32_t>(size), 0}, prompt.name, path});
  }
  return jobs;
}

}  // namespace

void require_sound_command(const std::string& command) {
  if (!command.contains("{}")) fail("--exec needs {} where the input file goes");
  words_of(command, "");
}

void audit_command(const Context& context, LevelResult& result) {
  const std::string input = CommandTracer::input_path(context);
  const std::vector<Job> jobs = write_inputs(context, shortened(context, result));
  const auto tracer = tracer_of(context, words_of(context.options.command, input));
  const uint64_t instructions = compare_runs(context, *tracer, jobs, kRepeats, result);
  result.summary = join(instructions, " instructions after it opens its input");
  result.notes.push_back(join("Inputs were filled up with spaces to ", jobs[0].capacity.bytes,
                              " bytes. The size of the program's output was not fixed."));
  if (context.level == Level::kNative)
    result.notes.emplace_back("Its random bytes and its clock were fixed.");
  if (!result.findings.empty() || !result.doubts.empty()) return;

  std::vector<std::string> own = context.subject_command();
  own.push_back(input);
  LevelResult control{result.level};
  compare_runs(context, *tracer_of(context, own), write_known_leak(context), 0, control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);
}

}  // namespace otro::audit
