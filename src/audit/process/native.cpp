// Steps through the binary on this processor, so that it covers what Valgrind cannot run.

#include "audit/levels.h"

#ifdef __x86_64__

#include <sched.h>

#include "audit/process/compare.h"
#include "audit/process/stepper.h"
#include "audit/process/subject.h"
#include "base/fail.h"
#include "ct/kernel.h"

namespace otro::audit {
namespace {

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
    constexpr size_t kStepsBetweenTicks = 1024;
    const pid_t worker = subject_.prepare(job);
    if (!std::exchange(has_symbols_, true)) symbols.add_process(subject_.child().id());
    Stepper stepper(worker, code_);
    subject_.start();
    stepper.run_to_mark();
    for (size_t steps = 0; stepper.step(lockstep, symbols); ++steps) {
      if (steps % kStepsBetweenTicks == 0) context_.tick(join(name_of(job.work), " ", job.name));
    }
  }

 private:
  const Context& context_;
  OneCore one_core_;
  Subject subject_;
  Stepper::Code code_;
  bool has_symbols_ = false;
};

}  // namespace

void audit_native(const Context& context, LevelResult& result) {
  NativeTracer tracer(context);
  compare_own_runs(context, tracer, ct::isa_name(ct::active_isa()), result);
}

}  // namespace otro::audit

#else

void otro::audit::audit_native(const Context& /*context*/, LevelResult& /*result*/) {
  throw Unavailable{"it steps x86-64 code only"};
}

#endif
