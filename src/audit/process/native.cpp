// Steps through the binary on this processor, so that it covers what Valgrind cannot run.

#include "audit/process/native.h"

#include "audit/levels.h"

#ifdef __x86_64__

#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include "audit/process/launch.h"
#include "audit/process/stepper.h"
#include "audit/process/subject.h"
#include "base/fail.h"
#include "ct/kernel.h"

namespace otro::audit {
namespace {

constexpr size_t kStepsBetweenTicks = 1024;
constexpr uint64_t kCallsThatStartWork[] = {SYS_clone, SYS_clone3, SYS_fork, SYS_vfork, SYS_execve};
constexpr const char* kNotAlone =
    "the program has a second thread or process, and this level follows only one";

// Each step switches between the two processes, which is several times faster on one core.
class OneCore {
 public:
  OneCore() {
    sched_getaffinity(0, sizeof allowed_, &allowed_);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  ~OneCore() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

 private:
  cpu_set_t allowed_;
};

class NativeTracer final : public Tracer {
 public:
  explicit NativeTracer(const Context& context) : context_(context), subject_(context, {}) {}

  void trace(const Job& job, Lockstep& lockstep) override {
    const pid_t worker = subject_.prepare(job);
    if (!std::exchange(has_symbols_, true)) symbols.add_process(subject_.child().id());
    seize(worker);
    Stepper stepper(worker, code_);
    subject_.start();
    stepper.run_to_mark();
    for (size_t steps = 0; stepper.step(lockstep, symbols); ++steps) {
      if (steps % kStepsBetweenTicks == 0) context_.tick(join(name_of(job.work), " ", job.name));
    }
    ptrace(PTRACE_DETACH, worker, 0, 0);
  }

 private:
  const Context& context_;
  OneCore one_core_;
  Subject subject_;
  Stepper::Code code_;
  bool has_symbols_ = false;
};

class CommandStepper final : public Tracer {
 public:
  CommandStepper(const Context& context, std::vector<std::string> words, std::string input)
      : context_(context), words_(std::move(words)), input_(std::move(input)) {}

  void trace(const Job& job, Lockstep& lockstep) override {
    std::filesystem::copy_file(job.path, input_, std::filesystem::copy_options::overwrite_existing);
    Launch launch(context_, words_, input_);
    if (!launch.is_alone()) fail(kNotAlone);
    read_symbols(launch.id());
    Stepper::Code code;
    Stepper stepper(launch.id(), code);
    stepper.read_registers();
    const user_regs_struct& registers = stepper.registers();
    for (size_t steps = 0; !lockstep.has_parted(); ++steps) {
      if (steps % kStepsBetweenTicks == 0) context_.tick(job.name);
      if (!stepper.is_at_system_call()) {
        stepper.step(lockstep, symbols);
        continue;
      }
      lockstep.on_instruction(registers.rip, symbols.is_in_main_program(registers.rip));
      if (registers.rax == SYS_exit_group) {
        if (registers.rdi != 0)
          fail("the program ended with status ", registers.rdi, " on ", job.name);
        break;
      }
      if (std::ranges::contains(kCallsThatStartWork, registers.rax)) fail(kNotAlone);
      launch.pass_system_call();
      stepper.read_registers();
    }
    read_symbols(launch.id());  // It may have loaded libraries.
  }

 private:
  void read_symbols(pid_t process) {
    symbols = Symbols();
    symbols.add_process(process);
  }

  const Context& context_;
  OneCore one_core_;
  std::vector<std::string> words_;
  std::string input_;
};

}  // namespace

std::unique_ptr<Tracer> step_command(const Context& context, std::vector<std::string> words,
                                     std::string input) {
  return std::make_unique<CommandStepper>(context, std::move(words), std::move(input));
}

void audit_native(const Context& context, LevelResult& result) {
  NativeTracer tracer(context);
  compare_own_runs(context, tracer, ct::isa_name(ct::active_isa()), result);
}

}  // namespace otro::audit

#else

namespace otro::audit {

constexpr const char* kOnlyX86 = "it steps x86-64 code only";

std::unique_ptr<Tracer> step_command(const Context& /*context*/, std::vector<std::string> /*words*/,
                                     std::string /*input*/) {
  throw Unavailable{kOnlyX86};
}

void audit_native(const Context& /*context*/, LevelResult& /*result*/) {
  throw Unavailable{kOnlyX86};
}

}  // namespace otro::audit

#endif
