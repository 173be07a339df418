#ifdef __x86_64__

#include "audit/process/launch.h"

#include <elf.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <fstream>
#include <thread>

#include "audit/process/stepper.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

constexpr int kSystemCallStop = SIGTRAP | 0x80;

// It waits for a line, so that it is traced from its start.
Child held_back(const Context& context, const std::vector<std::string>& words) {
  std::vector<std::string> command = {"/bin/sh", "-c", R"(read _; exec "$0" "$@" </dev/null)"};
  command.append_range(words);
  personality(ADDR_NO_RANDOMIZE);  // For this level's thread and its children.
  return {context, command};
}

bool has_text_at(pid_t process, uint64_t address, const std::string& text) {
  std::string found(text.size(), '\0');
  const iovec here{found.data(), found.size()};
  const iovec there{std::bit_cast<void*>(address), found.size()};
  process_vm_readv(process, &here, 1, &there, 1, 0);
  return found == text;
}

void write_memory(pid_t process, uint64_t address, void* bytes, size_t size) {
  const iovec here{bytes, size};
  const iovec there{std::bit_cast<void*>(address), size};
  process_vm_writev(process, &here, 1, &there, 1, 0);
}

// Without it, reading the clock is a system call. A new stack has the number of arguments, two
// lists that end in zero, and then the auxiliary vector.
void hide_vdso(pid_t process, uint64_t stack) {
  const auto word = [&] { return std::max(ptrace(PTRACE_PEEKDATA, process, stack, 0), 0L); };
  for (int ends = 0; ends < 2; stack += sizeof(long)) ends += word() == 0 ? 1 : 0;
  for (; word() != AT_NULL; stack += 2 * sizeof(long)) {
    if (word() == AT_SYSINFO_EHDR) ptrace(PTRACE_POKEDATA, process, stack, long{AT_IGNORE});
  }
}

}  // namespace

Launch::Launch(const Context& context, const std::vector<std::string>& words,
               const std::string& input)
    : context_(context), child_(held_back(context, words)) {
  seize(id());
  ptrace(PTRACE_INTERRUPT, id(), 0, 0);
  wait();
  child_.send('\n');
  while (true) {
    const user_regs_struct call = pass_system_call();
    if (call.orig_rax == SYS_openat && has_text_at(id(), call.rsi, input)) return;
    if (call.orig_rax == SYS_open && has_text_at(id(), call.rdi, input)) return;
  }
}

// It polls, because a system call can outlast the time limit.
int Launch::wait() const {
  int status = 0;
  for (int tries = 0; waitpid(id(), &status, WNOHANG) == 0; ++tries) {
    context_.tick("waiting for the program");
    std::this_thread::sleep_for(std::chrono::microseconds(std::min(tries, 10'000) + 1));
  }
  if (WIFSIGNALED(status)) fail("the program died of signal ", WTERMSIG(status));
  if (WIFEXITED(status)) {
    fail("the program ended with status ", WEXITSTATUS(status),
         ", and its main thread never opened the file that {} stands for");
  }
  return status;
}

user_regs_struct Launch::pass_system_call() {
  __ptrace_syscall_info stop{};
  for (long signal = 0; stop.op != PTRACE_SYSCALL_INFO_EXIT;) {
    context_.tick("starting the program");
    ptrace(PTRACE_SYSCALL, id(), 0, signal);
    const int status = wait();
    const bool is_event = status >> 16 != 0 || WSTOPSIG(status) == kSystemCallStop;
    signal = is_event ? 0 : WSTOPSIG(status);
    if (ptrace(PTRACE_GET_SYSCALL_INFO, id(), sizeof stop, &stop) < 0) fail("it needs Linux 5.3");
  }
  user_regs_struct call{};
  ptrace(PTRACE_GETREGS, id(), 0, &call);
  if (stop.exit.is_error == 0) remove_noise(call);
  return call;
}

void Launch::remove_noise(const user_regs_struct& call) {
  if (call.orig_rax == SYS_execve) {
    hide_vdso(id(), call.rsp);
    fixed_bytes_.seed();  // The shell may have drawn some unseen.
  } else if (call.orig_rax == SYS_getrandom) {
    std::vector<uint8_t> bytes(call.rax);
    std::ranges::generate(bytes, std::ref(fixed_bytes_));
    write_memory(id(), call.rdi, bytes.data(), bytes.size());
  } else if (call.orig_rax == SYS_clock_gettime) {
    ++milliseconds_;
    timespec now{milliseconds_ / 1000, milliseconds_ % 1000 * 1'000'000};
    write_memory(id(), call.rsi, &now, sizeof now);
  }
}

bool Launch::is_alone() const {
  const std::filesystem::path threads = join("/proc/", id(), "/task");
  const bool has_child = std::ifstream(threads / join(id(), "/children")).peek() != EOF;
  return !has_child && std::distance(std::filesystem::directory_iterator(threads), {}) == 1;
}

}  // namespace otro::audit

#endif
