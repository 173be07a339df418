#pragma once

#include "audit/common/context.h"

namespace otro::audit {

struct Declassification {
  std::string reason;
  std::string meaning;
  std::vector<std::string> places = {};
};

struct Report {
  Verdict verdict = Verdict::kPass;
  std::vector<std::pair<std::string, std::string>> subject = {};  // What was audited.
  std::vector<LevelResult> levels = {};
  std::vector<Declassification> declassifications = {};
};

// Throws only for bad usage or input. Whatever else goes wrong makes a level inconclusive.
Report run_audit(const Tokenizer& tokenizer, AuditOptions options);

}  // namespace otro::audit
