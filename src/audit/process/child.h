#pragma once

#include <sys/types.h>

#include <functional>

#include "audit/common/context.h"

namespace otro::audit {

// A program that the auditor talks to. Its whole process group ends with this object.
class Child {
 public:
  static constexpr int kLogDescriptor = 3;

  // Its standard output is dropped, and its standard error kept for failure(). If it has no
  // `input`, send() feeds it. Throws Unavailable if there is no such program.
  Child(const Context& context, const std::vector<std::string>& command,
        const std::string& input = "");
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }
  void send(char byte) const;

  enum class State : uint8_t { kRunning, kStopped, kEnded };
  // Gives `on_line` each line of its log until that returns false, or until the log is drained and
  // the child has ended, or has stopped since the last call.
  State read_log(const std::function<bool(std::string_view)>& on_line, std::string_view activity);
  void resume() const;

  bool has_succeeded() const { return state_ == State::kEnded && status_ == 0; }
  // How it ended, and its last words unless they may hold a prompt.
  std::string failure(bool quotes_it = true) const;

 private:
  bool fill_buffer();

  const Context& context_;
  pid_t id_ = 0;
  int input_ = -1;
  int log_ = -1;
  State state_ = State::kRunning;
  int status_ = 0;
  std::string buffer_;
  size_t consumed_ = 0;
};

}  // namespace otro::audit
