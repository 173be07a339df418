#include "base/coprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/fail.h"

namespace otro {

Coprocess::Coprocess(std::vector<std::string> command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail(std::strerror(errno));
  socket_ = ends[0];
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  // In a session of its own, it gets no Ctrl-C that is meant for the parent.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&child_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    fail(std::strerror(error));
  }
}

Coprocess::~Coprocess() {
  shutdown(socket_, SHUT_RDWR);  // Closing is not enough: a forked process may hold it too.
  close(socket_);
  TEMP_FAILURE_RETRY(waitpid(child_, nullptr, 0));
}

std::optional<std::string> Coprocess::ask(std::string_view lines) const {
  while (!lines.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket_, lines.data(), lines.size(), MSG_NOSIGNAL));
    if (sent < 0) return std::nullopt;
    lines.remove_prefix(sent);
  }
  std::string answer;
  while (!answer.ends_with('\n')) {
    char part[1 << 14];
    const ssize_t size = TEMP_FAILURE_RETRY(recv(socket_, part, sizeof part, 0));
    if (size <= 0) return std::nullopt;
    answer.append(part, size);
  }
  return answer;
}

}  // namespace otro
