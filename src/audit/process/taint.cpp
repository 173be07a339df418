// Memcheck follows the secrets, which the library marks as undefined, and reports their misuse.

#include <regex>

#include "audit/common/prompts.h"
#include "audit/common/symbols.h"
#include "audit/levels.h"
#include "audit/process/subject.h"
#include "audit/process/valgrind.h"

namespace otro::audit {
namespace {

const char* kind_of(std::string_view message) {
  if (message.starts_with("Conditional jump")) return "branch";
  if (message.starts_with("Use of uninitialised")) return "address";
  return message.starts_with("Syscall param") ? "system call" : nullptr;
}

// An error is a line of text and then a stack. It is blamed on the first frame that is no helper.
class MemcheckLog {
 public:
  MemcheckLog(std::string work, LevelResult& result) : work_(std::move(work)), result_(result) {}

  void read(const std::string& line) {
    static const std::regex frame_pattern(
        R"(   (?:at|by) 0x\w+: (.*) \((?:in )?(.*?)(?::(\d+))?\))");
    const size_t start = line.find("== ");
    if (!line.starts_with("==") || start == std::string::npos) return;
    const std::string message = line.substr(start + 3);
    if (std::smatch frame; std::regex_match(message, frame, frame_pattern)) {
      const int number = frame[3].matched ? std::stoi(frame[3]) : 0;
      return stack_.push_back({frame[1], frame[2], number});
    }
    finish_error();
    kind_ = kind_of(message);
    if (message.starts_with("Invalid ")) result_.doubt("Memcheck reports: " + message);
  }

  void finish_error() {
    // The C library's debug information has relative paths.
    const auto own = std::ranges::find_if(
        stack_, [](const Site& site) { return !is_helper(site) && site.file.starts_with("/"); });
    if (kind_ != nullptr) {
      if (stack_.empty()) stack_.push_back({"unknown"});
      const Site& site = own != stack_.end() ? *own : stack_.front();
      result_.add({kind_, {site.function, source_name(site.file), site.line}, {}, work_});
    }
    kind_ = nullptr;
    stack_.clear();
  }

 private:
  std::string work_;
  LevelResult& result_;
  const char* kind_ = nullptr;
  std::vector<Site> stack_;
};

void run_memcheck(const Context& context, const std::vector<std::string>& program,
                  const std::string& work, LevelResult& result, LevelResult* control = nullptr) {
  std::vector<std::string> command =
      valgrind({"--quiet", "--error-limit=no", "--leak-check=no", "--fullpath-after="});
  std::ranges::copy(program, std::back_inserter(command));
  Child child(context, command, "/dev/null");
  // The first job, if there is a control, is the known leak.
  std::optional<MemcheckLog> log(std::in_place, work, control != nullptr ? *control : result);
  const auto on_line = [&](std::string_view line) {
    log->read(std::string(line));
    if (line.ends_with(kEndMark)) {
      log->finish_error();
      log.emplace(work, result);
    }
    return true;
  };
  child.read_log(on_line, work);
  log->finish_error();
  if (!child.has_succeeded()) fail(child.failure());
}

// The real commands, whose sizes need not be fixed here.
void check_commands(const Context& context, LevelResult& result) {
  std::vector<std::string> encode = context.subject_command();
  std::vector<std::string> decode = encode;
  encode[1] = "encode";
  decode[1] = "decode";
  std::string ids;
  for (const Prompt& prompt : context.prompts) {
    encode.push_back(context.scratch / join("prompt-", encode.size()));
    File::create(encode.back()).write(prompt.text);
    for (const uint32_t id : context.tokenizer.encode(prompt.text)) ids += join(id, " ");
  }
  decode.push_back(context.scratch / "ids");
  File::create(decode.back()).write(ids);
  run_memcheck(context, encode, "otro encode", result);
  run_memcheck(context, decode, "otro decode", result);
}

}  // namespace

void audit_taint(const Context& context, LevelResult& result) {
  std::vector<std::string> subject = context.subject_command();
  subject.push_back(write_known_leak(context)[0].path);
  for (const Work work : {Work::kEncode, Work::kDecode}) {
    for (const Job& job : write_jobs(context, work, context.prompts)) subject.push_back(job.path);
  }
  LevelResult control{result.level};
  run_memcheck(context, subject, "at a fixed capacity", result, &control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);
  check_commands(context, result);
  result.summary = join("prompts and keys followed from read to write, ", kValgrindPath);
}

}  // namespace otro::audit
