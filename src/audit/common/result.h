// What a level of the audit finds.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "audit/common/plot.h"

namespace otro::audit {

enum class Level : uint8_t { kTable, kProcess, kTaint, kNative, kStatic };
inline const std::vector<std::string> kLevelNames = {"table", "process", "taint", "native",
                                                     "static"};

// From best to worst.
enum class Verdict : uint8_t { kSkipped, kPass, kInconclusive, kLeak };
inline const std::vector<std::string> kVerdictNames = {"skipped", "pass", "inconclusive", "leak"};

inline const std::string& name_of(Level level) { return kLevelNames[static_cast<size_t>(level)]; }
inline const std::string& name_of(Verdict verdict) {
  return kVerdictNames[static_cast<size_t>(verdict)];
}

struct Site {
  bool operator==(const Site&) const = default;

  std::string function;
  std::string file = {};  // The object file, where there is no line.
  int line = 0;
};

struct Finding {
  std::string kind;
  Site site;
  std::vector<std::string> inputs = {};  // The names of a pair. Empty if any input shows it.
  std::string detail = {};
};

// What an attacker rebuilt from one trace.
struct Replay {
  std::string work;
  std::string input;
  std::string text;
  // Of the prompt, where that is known: what this text recovers, and what another trace's does.
  std::optional<double> share = {};
  std::optional<double> share_from_other = {};
};

struct LevelResult {
  Verdict verdict() const {
    if (!findings.empty()) return Verdict::kLeak;
    if (!doubts.empty()) return Verdict::kInconclusive;
    return has_run ? Verdict::kPass : Verdict::kSkipped;
  }

  // Keeps one for each site and kind. Returns whether this one is new.
  bool add(Finding finding) {
    const bool is_new = std::ranges::none_of(findings, [&](const Finding& known) {
      return known.site == finding.site && known.kind == finding.kind;
    });
    if (is_new) findings.push_back(std::move(finding));
    return is_new;
  }

  void doubt(std::string reason) {
    if (std::ranges::find(doubts, reason) == doubts.end()) doubts.push_back(std::move(reason));
  }

  Level level;
  bool has_run = false;
  double seconds = 0;
  std::string summary = {};  // What was covered, or why the level was skipped.
  std::vector<std::string> notes = {};
  std::vector<std::string> doubts = {};  // Each makes the level inconclusive.
  std::vector<Finding> findings = {};
  std::vector<Plot> plots = {};
  std::vector<Replay> replays = {};
};

// This machine cannot run the level.
struct Unavailable {
  std::string reason;
};

}  // namespace otro::audit
