#include "audit/process/compare.h"

#include <set>

#include "audit/common/prompts.h"
#include "audit/levels.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

// What differs between runs on the same input.
struct Noise {
  void add(const Differences& control) {
    for (const auto& [instruction, difference] : control.addresses) {
      sites.insert(instruction);
      by_step.emplace(difference.step, instruction);
    }
    if (!control.branch) return;
    horizon = std::min(horizon, control.branch->second.step);
    by_step.emplace(control.branch->second.step, control.branch->first);
  }
  bool explains(uint64_t instruction, const Difference& difference) const {
    return sites.contains(instruction) || difference.step >= horizon;
  }

  std::set<uint64_t> sites;
  std::map<uint64_t, uint64_t> by_step;
  uint64_t horizon = UINT64_MAX;  // From this step on, runs part ways by themselves.
};

// Returns whether all of `differences` came again.
bool keep_repeated(Differences& differences, const Differences& again) {
  const bool keeps_branch =
      !differences.branch ||
      (again.branch && again.branch->second.same_as(differences.branch->second));
  if (!keeps_branch) differences.branch.reset();
  const size_t dropped = std::erase_if(differences.addresses, [&](const auto& entry) {
    const auto other = again.addresses.find(entry.first);
    return other == again.addresses.end() || !other->second.same_as(entry.second);
  });
  return keeps_branch && dropped == 0;
}

class Comparison {
 public:
  Comparison(const Context& context, Tracer& tracer, LevelResult& result)
      : tracer_(tracer),
        result_(result),
        lockstep_(context.scratch / "spool", context.hidden_bits()) {}

  uint64_t compare(const std::vector<Job>& jobs, size_t repeats) {
    uint64_t instructions = 0;
    for (const Job& job : jobs) {
      Differences differences = run(job);
      if (instructions == 0) instructions = lockstep_.instructions();
      result_.plots.push_back(lockstep_.plot());
      result_.plots.back().work = name_of(job.work);
      result_.plots.back().input = job.name;
      for (size_t i = 0; i < repeats && has_news(differences); ++i) {
        if (controls_++ < repeats) noise_.add(run(jobs[0]));
        is_noisy_ |= !keep_repeated(differences, run(job));
      }
      for (Finding& finding : findings_in(differences)) {
        finding.inputs = {jobs[0].name, job.name};
        finding.detail.insert(0, name_of(job.work));
        result_.add(std::move(finding));
      }
    }
    if (instructions == 0) fail("nothing was traced");
    if (is_noisy_ || !noise_.by_step.empty()) {
      result_.doubt("runs on the same input differ too, and that noise could hide a leak");
    }
    if (!noise_.by_step.empty()) {
      const Site site = tracer_.symbols.site_of(noise_.by_step.begin()->second);
      result_.notes.push_back(join("The noise starts in ", site.function, ", in ", site.file, "."));
    }
    return instructions;
  }

 private:
  Differences run(const Job& job) {
    lockstep_.begin();
    tracer_.trace(job, lockstep_);
    return lockstep_.end();
  }

  // A leak inside a library is blamed on the line that called it.
  Finding finding_at(const char* kind, uint64_t instruction, const Difference& difference) const {
    const Site site = tracer_.symbols.site_of(instruction);
    for (const uint64_t caller : difference.callers) {
      if (site.line != 0 || tracer_.symbols.is_in_main_program(instruction)) break;
      const Site calling = tracer_.symbols.site_of(caller);
      if (calling.line != 0) return {kind, calling, {}, join(", inside ", site.function)};
    }
    return {kind, site};
  }

  std::vector<Finding> findings_in(const Differences& differences) const {
    std::vector<Finding> findings;
    for (const auto& [instruction, difference] : differences.addresses) {
      if (noise_.explains(instruction, difference)) continue;
      findings.push_back(finding_at("address", instruction, difference));
    }
    if (differences.branch && differences.branch->second.step < noise_.horizon) {
      findings.push_back(
          finding_at("branch", differences.branch->first, differences.branch->second));
    }
    return findings;
  }

  bool has_news(const Differences& differences) const {
    LevelResult known{.level = result_.level, .findings = result_.findings};
    return std::ranges::any_of(findings_in(differences),
                               [&](const Finding& finding) { return known.add(finding); });
  }

  Tracer& tracer_;
  LevelResult& result_;
  Lockstep lockstep_;
  Noise noise_;
  size_t controls_ = 0;
  bool is_noisy_ = false;
};

}  // namespace

uint64_t compare_runs(const Context& context, Tracer& tracer, const std::vector<Job>& jobs,
                      size_t repeats, LevelResult& result) {
  return Comparison(context, tracer, result).compare(jobs, repeats);
}

void compare_own_runs(const Context& context, Tracer& tracer, std::string_view vector_path,
                      LevelResult& result) {
  LevelResult control{result.level};
  compare_runs(context, tracer, write_known_leak(context), 0, control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);

  const std::vector<Prompt> prompts = shortened(context, result);
  uint64_t instructions = 0;
  for (const Work work : {Work::kEncode, Work::kDecode}) {
    instructions += compare_runs(context, tracer, write_jobs(context, work, prompts), 1, result);
  }
  result.summary = join(instructions, " instructions for each prompt, ", vector_path);
}

}  // namespace otro::audit
