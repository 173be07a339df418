// Memcheck follows the secrets, which the library marks as undefined, and reports their misuse.

#include <regex>

#include "audit/common/prompts.h"
#include "audit/common/symbols.h"
#include "audit/levels.h"
#include "audit/process/subject.h"
#include "audit/process/valgrind.h"
#include "otro/chat.h"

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
  MemcheckLog(std::string work, Symbols& symbols, LevelResult& result)
      : work_(std::move(work)), symbols_(symbols), result_(result) {}

  void read(const std::string& line) {
    static const std::regex frame_pattern(
        R"(   (?:at|by) (0x\w+): (.*) \((?:in )?(.*?)(?::(\d+))?\))");
    if (const size_t mark = line.find(kBiasMark); mark != std::string::npos) {
      return symbols_.add_file(own_executable(), std::stoull(line.substr(mark + kBiasMark.size())));
    }
    const size_t start = line.find("== ");
    if (!line.starts_with("==") || start == std::string::npos) return;
    const std::string message = line.substr(start + 3);
    if (std::smatch frame; std::regex_match(message, frame, frame_pattern)) {
      return add_frame(frame);
    }
    finish_error();
    kind_ = kind_of(message);
    if (message.starts_with("Invalid ")) result_.doubt("Memcheck reports: " + message);
  }

  void finish_error() {
    const auto own = std::ranges::find_if_not(stack_, is_helper);
    if (kind_ != nullptr) {
      if (stack_.empty()) stack_.push_back({"unknown"});
      result_.add({kind_, own != stack_.end() ? *own : stack_.front(), {}, work_});
    }
    kind_ = nullptr;
    stack_.clear();
  }

 private:
  // Valgrind has no names for code outside .text, and so none for kernels.
  void add_frame(const std::smatch& frame) {
    const std::string file = frame[3];
    if (file == own_executable()) {
      return stack_.push_back(symbols_.site_of(std::stoull(frame[1], nullptr, 16)));
    }
    // The C library's debug information has relative paths.
    const bool has_line = frame[4].matched && file.starts_with('/');
    stack_.push_back({frame[2], source_name(file), has_line ? std::stoi(frame[4]) : 0});
  }

  std::string work_;
  Symbols& symbols_;
  LevelResult& result_;
  const char* kind_ = nullptr;
  std::vector<Site> stack_;
};

class Memcheck {
 public:
  Memcheck(const Context& context, LevelResult& result) : context_(context), result_(result) {}

  // The first job, if there is a control, is the known leak.
  void run(const std::vector<std::string>& program, const std::string& work,
           LevelResult* control = nullptr) {
    std::vector<std::string> command =
        valgrind({"--quiet", "--error-limit=no", "--leak-check=no", "--fullpath-after="});
    std::ranges::copy(program, std::back_inserter(command));
    Child child(context_, command, "/dev/null");
    std::optional<MemcheckLog> log(std::in_place, work, symbols_,
                                   control != nullptr ? *control : result_);
    const auto on_line = [&](std::string_view line) {
      log->read(std::string(line));
      if (line.ends_with(kEndMark)) {
        log->finish_error();
        log.emplace(work, symbols_, result_);
      }
      return true;
    };
    child.read_log(on_line, work);
    log->finish_error();
    if (!child.has_succeeded()) fail(child.failure());
  }

 private:
  const Context& context_;
  LevelResult& result_;
  Symbols symbols_;
};

// `encode` is a command line with a file for each prompt. They become the turns of one chat.
void check_chat(const Context& context, Memcheck& memcheck, std::vector<std::string> encode,
                LevelResult& result) {
  if (!context.tokenizer.config().contains("\"chat_template\"")) return;
  Chat chat;
  for (size_t turn = 0; turn < context.prompts.size(); ++turn) {
    const char* role = turn % 2 == 0 ? "user" : "assistant";
    chat.add(role, context.prompts[turn].text);
    encode.insert(encode.end(), {"--role", role});
  }
  try {
    context.tokenizer.encode_chat(chat);
  } catch (const Error& refusal) {
    return result.notes.push_back(join("It saw no chat: ", refusal.what()));
  }
  encode.emplace_back("--chat");
  memcheck.run(encode, "otro encode --chat");
  result.notes.emplace_back("It also saw the prompts as the turns of a chat.");
}

// The real commands, whose sizes need not be fixed here.
void check_commands(const Context& context, Memcheck& memcheck, LevelResult& result) {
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
  memcheck.run(encode, "otro encode");
  memcheck.run(decode, "otro decode");
  check_chat(context, memcheck, encode, result);
}

}  // namespace

void audit_taint(const Context& context, LevelResult& result) {
  std::vector<std::string> subject = context.subject_command();
  subject.push_back(write_known_leak(context)[0].path);
  for (const Work work : {Work::kEncode, Work::kDecode}) {
    for (const Job& job : write_jobs(context, work, context.prompts)) subject.push_back(job.path);
  }
  Memcheck memcheck(context, result);
  LevelResult control{result.level};
  memcheck.run(subject, "at a fixed capacity", &control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);
  check_commands(context, memcheck, result);
  result.summary = join("prompts and keys followed from read to write, ", kValgrindPath);
}

}  // namespace otro::audit
