#pragma once

#include "audit/process/compare.h"

namespace otro::audit {

// Reads the log of Valgrind's lackey, which lists every instruction and access.
class LackeyLog {
 public:
  static std::vector<std::string> command();

  explicit LackeyLog(Symbols& symbols) : symbols_(symbols) {}

  // Notes where files are loaded. Passes an access on to `lockstep`, unless that is null.
  void read(std::string_view line, Lockstep* lockstep);

 private:
  Symbols& symbols_;
  std::string loading_;
};

}  // namespace otro::audit
