#include "audit/process/lackey.h"

#include <charconv>
#include <cinttypes>

#include "audit/levels.h"
#include "audit/process/subject.h"
#include "audit/process/valgrind.h"

namespace otro::audit {
namespace {

class LackeyTracer final : public Tracer {
 public:
  explicit LackeyTracer(const Context& context) : subject_(context, LackeyLog::command()) {}

  void trace(const Job& job, Lockstep& lockstep) override {
    subject_.prepare(job, [this](std::string_view line) { log_.read(line, nullptr); });
    subject_.start();
    Lockstep* sink = nullptr;
    const auto on_line = [&](std::string_view line) {
      if (line.ends_with(kBeginMark)) sink = &lockstep;
      log_.read(line, sink);
      return !line.ends_with(kEndMark);
    };
    const std::string activity = join(name_of(job.work), " ", job.name);
    if (subject_.child().read_log(on_line, activity) != Child::State::kRunning) {
      fail(subject_.child().failure());
    }
  }

 private:
  Subject subject_;
  LackeyLog log_{symbols};
};

}  // namespace

std::vector<std::string> LackeyLog::command() {
  // Twice verbose, it says where it loads each file.
  return valgrind({"--tool=lackey", "--trace-mem=yes", "--basic-counts=no", "-v", "-v"});
}

void LackeyLog::read(std::string_view line, Lockstep* lockstep) {
  const bool is_instruction = line.starts_with("I  ");
  const bool writes = line.starts_with(" S ") || line.starts_with(" M ");
  if (is_instruction || writes || line.starts_with(" L ")) {
    if (lockstep == nullptr) return;
    uint64_t address = 0;
    uint64_t size = 0;
    const char* comma = std::from_chars(line.begin() + 3, line.end(), address, 16).ptr;
    if (comma == line.end() || std::from_chars(comma + 1, line.end(), size).ptr != line.end()) {
      fail("Valgrind's log has a line that cannot be read");
    }
    if (is_instruction)
      return lockstep->on_instruction(address, symbols_.is_in_main_program(address));
    return lockstep->on_data(address, size, writes);
  }
  constexpr std::string_view kLoading = "Reading syms from ";
  if (const size_t at = line.find(kLoading); at != line.npos) {
    loading_ = line.substr(at + kLoading.size());
  }
  uint64_t stated = 0;
  uint64_t actual = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  if (std::sscanf(std::string(line).c_str(), "--%*d-- svma %" SCNx64 ", avma %" SCNx64, &stated,
                  &actual) == 2) {
    symbols_.add_file(loading_, actual - stated);
  }
}

void audit_process(const Context& context, LevelResult& result) {
  LackeyTracer tracer(context);
  compare_own_runs(context, tracer, kValgrindPath, result);
}

}  // namespace otro::audit
