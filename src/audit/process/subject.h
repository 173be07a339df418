// The child that the whole-process levels watch, and the auditor's end of it.
//
// It loads once and then forks for each job, so that all jobs start from the same memory. After
// forking it logs the new process's id and stops itself, so that only that process runs.
#pragma once

#include "audit/process/child.h"

namespace otro::audit {

// Lines of the log. A debugger gets SIGURG at the same two places.
constexpr std::string_view kBeginMark = "otro-audit begin";
constexpr std::string_view kEndMark = "otro-audit end";
// Followed by the program's load bias, which under Valgrind is the same in every run.
constexpr std::string_view kBiasMark = "otro-audit bias ";

// In the child. Runs the file at `job_path` each time that a byte comes on standard input.
void serve_jobs(const Session& session, Engine engine, const std::string& job_path);
// Runs these in turn, with no fork.
void run_jobs(const Session& session, const std::vector<std::string>& job_paths);

class Subject {
 public:
  // `prefix` goes in front of its command line.
  Subject(const Context& context, std::vector<std::string> prefix);

  // Returns the process that will run the job once start() is called. `on_line` gets the log so
  // far.
  pid_t prepare(const Job& job, const std::function<void(std::string_view)>& on_line = {});
  void start() { child_.send('g'); }
  Child& child() { return child_; }

 private:
  std::string job_path_;
  Child child_;
  bool has_prepared_ = false;
};

}  // namespace otro::audit
