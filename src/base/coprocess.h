#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace otro {

// A child process that answers lines with lines, and ends when its input does.
class Coprocess {
 public:
  explicit Coprocess(std::vector<std::string> command);
  Coprocess(const Coprocess&) = delete;
  Coprocess& operator=(const Coprocess&) = delete;
  ~Coprocess();

  // Sends `lines` and reads one. Nothing if the child has ended.
  std::optional<std::string> ask(std::string_view lines) const;

 private:
  int socket_;
  pid_t child_ = 0;
};

}  // namespace otro
