#include "audit/process/subject.h"

#include <link.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <charconv>
#include <csignal>
#include <print>

#include "base/fail.h"
#include "ct/recorder.h"
#include "oram/random.h"
#include "tokenizer/compiled.h"

namespace otro::audit {
namespace {

constexpr std::string_view kForkedMark = "otro-audit forked ";

// With a recorder, the pool rebuilds in line, and no second thread mixes into the trace.
struct IdleRecorder : ct::Recorder {
  void on_touch(ct::Touch /*touch*/, const ct::Region& /*region*/, const void* /*address*/,
                size_t /*size*/) override {}
};

void mark(std::string_view line) {
  VALGRIND_PRINTF("%s\n", line.data());
  raise(SIGURG);  // Ignored, unless the process is being traced.
}

void run_marked(const Session& session, const std::string& path) {
  const File job = File::open(path);
  const File out = File::standard_output();
  const Work work = work_of(job);
  if (work == Work::kEncode) session.prepare_to_encode();
  if (work == Work::kDecode) session.prepare_to_decode();
  mark(kBeginMark);
  run_job(work, job, session, out);
  mark(kEndMark);
}

// What every fork would otherwise do anew, at a million instructions a second.
void build_public_state(const Session& session, Engine engine) {
  if (engine == Engine::kScan) return;
  if (engine == Engine::kPlain) return session.prepare_to_encode();
  Internals::of(session).hashed_entries();
  Internals::of(session).token_blocks();
  char unused = 0;
  oram::fill_with_keystream(&unused, 1);  // Starts OpenSSL.
}

std::vector<std::string> server_command(const Context& context, std::vector<std::string> words,
                                        const std::string& job_path) {
  std::ranges::copy(context.subject_command(), std::back_inserter(words));
  words.insert(words.end(), {"--serve", job_path});
  return words;
}

}  // namespace

void run_jobs(const Session& session, const std::vector<std::string>& job_paths) {
  VALGRIND_PRINTF("%s%lu\n", kBiasMark.data(), _r_debug.r_map->l_addr);
  for (const std::string& path : job_paths) run_marked(session, path);
}

void serve_jobs(const Session& session, Engine engine, const std::string& job_path) {
  static IdleRecorder idle;
  if (engine == Engine::kPool) ct::recorder = &idle;
  build_public_state(session, engine);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int status = 0; status == 0;) {
    const pid_t worker = fork();
    if (worker == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (char go = 0; read(STDIN_FILENO, &go, 1) != 1) _exit(1);
      try {
        run_marked(session, job_path);
      } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        kill(getppid(), SIGKILL);  // It is stopped, and the auditor would wait on.
      }
      _exit(0);
    }
    char line[64];  // Not on the heap, which must be the same at every fork.
    const int size = std::snprintf(line, sizeof line, "%s%d\n", kForkedMark.data(), worker);
    if (worker < 0 || write(Child::kLogDescriptor, line, size) != size) break;
    raise(SIGSTOP);
    waitpid(worker, &status, 0);
  }
  fail("a job failed");
}

Subject::Subject(const Context& context, std::vector<std::string> prefix)
    : job_path_(context.scratch / "current.job"),
      child_(context, server_command(context, std::move(prefix), job_path_)) {}

pid_t Subject::prepare(const Job& job, const std::function<void(std::string_view)>& on_line) {
  if (std::exchange(has_prepared_, true)) child_.resume();
  pid_t worker = 0;
  const auto look_for_worker = [&](std::string_view line) {
    if (line.starts_with(kForkedMark))
      std::from_chars(&line[kForkedMark.size()], line.end(), worker);
    if (on_line) on_line(line);
    return true;
  };
  if (child_.read_log(look_for_worker, "starting") != Child::State::kStopped || worker == 0) {
    fail(child_.failure());
  }
  std::filesystem::copy_file(job.path, job_path_,
                             std::filesystem::copy_options::overwrite_existing);
  return worker;
}

}  // namespace otro::audit
