#include "audit/process/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "base/fail.h"

namespace otro::audit {
namespace {

constexpr int kPipeBytes = 1 << 20;
constexpr std::string_view kNoStringInstructions =
    "GLIBC_TUNABLES=glibc.cpu.x86_rep_stosb_threshold=0x40000000:"
    "glibc.cpu.x86_rep_movsb_threshold=0x40000000";

std::vector<char*> to_pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

Child::Child(const Context& context, const std::vector<std::string>& command,
             const std::string& input)
    : context_(context) {
  int to_child[2];
  int log[2];
  if (pipe2(to_child, O_CLOEXEC) != 0 || pipe2(log, O_CLOEXEC) != 0) fail("cannot make a pipe");
  input_ = to_child[1];
  log_ = log[0];
  fcntl(log_, F_SETPIPE_SZ, kPipeBytes);
  fcntl(log_, F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, to_child[0], STDIN_FILENO);
  if (!input.empty()) posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), 0, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (context.scratch / "errors").c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, log[1], kLogDescriptor);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<std::string> environment;
  // Valgrind would log a `rep stosb` byte by byte, so the C library is told to use vectors.
  if (command[0] == "valgrind") environment.emplace_back(kNoStringInstructions);
  for (char** setting = environ; *setting != nullptr; ++setting) environment.emplace_back(*setting);
  const int error = posix_spawnp(&id_, command[0].c_str(), &files, &attributes,
                                 to_pointers(command).data(), to_pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  close(to_child[0]);
  close(log[1]);
  if (error == 0) return;
  close(input_);
  close(log_);
  throw Unavailable{join("cannot run ", command[0], ": ", std::generic_category().message(error))};
}

Child::~Child() {
  kill(-id_, SIGKILL);
  while (waitpid(-id_, nullptr, __WALL) > 0) {
  }
  close(input_);
  close(log_);
}

void Child::send(char byte) const {
  if (write(input_, &byte, 1) != 1) fail(failure());
}

void Child::resume() const { kill(id_, SIGCONT); }

bool Child::fill_buffer() {
  static thread_local std::vector<char> bytes(kPipeBytes);
  const ssize_t size = read(log_, bytes.data(), bytes.size());
  buffer_.erase(0, std::exchange(consumed_, 0));
  buffer_.append(bytes.data(), std::max<ssize_t>(size, 0));
  // Valgrind writes a line at a time, and is several times slower if each one wakes us.
  if (size < kPipeBytes / 4) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return size > 0;
}

Child::State Child::read_log(const std::function<bool(std::string_view)>& on_line,
                             std::string_view activity) {
  if (state_ == State::kStopped) state_ = State::kRunning;
  while (true) {
    for (size_t end = 0; (end = buffer_.find('\n', consumed_)) != std::string::npos;) {
      const std::string_view line(&buffer_[consumed_], end - consumed_);
      consumed_ = end + 1;
      if (!on_line(line)) return State::kRunning;
    }
    context_.tick(activity);
    if (state_ != State::kEnded && waitpid(id_, &status_, WNOHANG | WUNTRACED) == id_) {
      state_ = WIFSTOPPED(status_) ? State::kStopped : State::kEnded;
    }
    if (!fill_buffer() && state_ != State::kRunning) return state_;
  }
}

std::string Child::failure(bool quotes_it) const {
  std::ifstream errors(context_.scratch / "errors");
  std::string last;
  for (std::string line; quotes_it && std::getline(errors, line);) last = ": " + line;
  if (WIFSIGNALED(status_)) return join("the program died of signal ", WTERMSIG(status_), last);
  return join("the program ended with status ", WEXITSTATUS(status_), last);
}

}  // namespace otro::audit
