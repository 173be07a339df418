#include "audit/report/formats.h"
#include "base/fail.h"
#include "base/public_text.h"
#include "measure/text_table.h"

namespace otro::audit {
namespace {

constexpr size_t kShownFindings = 20;
constexpr size_t kShownReplayBytes = 60;

std::string padded(const std::string& text, int width) {
  return join(std::left, std::setw(width), text);
}

void add_details(const LevelResult& level, std::vector<std::string>& lines) {
  const std::string name = name_of(level.level);
  for (const Finding& finding :
       std::span(level.findings).first(std::min(level.findings.size(), kShownFindings))) {
    const std::string place = finding.site.file.empty() ? "" : " at " + place_of(finding.site);
    lines.push_back(join(name, ": ", finding.kind, place, " in ", finding.site.function));
    lines.push_back(join("  shown by ", inputs_of(finding), " (", finding.detail, ")"));
  }
  if (level.findings.size() > kShownFindings) {
    lines.push_back(
        join(name, ": ", level.findings.size() - kShownFindings, " more findings; --json has all"));
  }
  for (const std::string& doubt : level.doubts) lines.push_back(join(name, ": in doubt: ", doubt));
  for (const std::string& note : level.notes) lines.push_back(join(name, ": ", note));
  for (const Replay& replay : level.replays) {
    const std::string shares =
        join(percent(replay.share), " recovered, and ", percent(replay.share_from_other),
             " from another prompt's trace: ");
    lines.push_back(join("replay: ", replay.work, " ", replay.input, ": ",
                         replay.share ? shares : "",
                         in_quotes(replay.text.substr(0, kShownReplayBytes))));
  }
}

}  // namespace

std::string place_of(const Site& site) {
  if (site.file.empty()) return "no known place";
  return site.line == 0 ? site.file : join(site.file, ":", site.line);
}

std::string inputs_of(const Finding& finding) {
  if (finding.inputs.empty()) return "any input that gets there";
  return finding.inputs.size() == 1 ? finding.inputs[0]
                                    : join(finding.inputs[0], " and ", finding.inputs[1]);
}

std::string percent(const std::optional<double>& share) {
  return share ? measure::fixed(100 * *share, 1) + "%" : "unknown";
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t size = first_character_size(text);
    const char32_t code = size == 0 ? 0 : to_code_points(text.substr(0, size))[0];
    const bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
    shown += is_control ? "\uFFFD" : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return shown;
}

std::string as_text(const Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.subject.size());
  for (const auto& [name, value] : report.subject) lines.push_back(padded(name, 18) + value);
  lines.emplace_back();
  for (const LevelResult& level : report.levels) {
    const std::string time =
        level.verdict() == Verdict::kSkipped ? "" : measure::fixed(level.seconds, 1) + " s";
    lines.push_back(join(padded(name_of(level.level), 9), padded(name_of(level.verdict()), 12),
                         std::setw(8), time, "  ", level.summary));
  }
  lines.emplace_back();
  for (const LevelResult& level : report.levels) add_details(level, lines);
  lines.push_back("verdict: " + name_of(report.verdict));
  std::string text;
  for (const std::string& line : lines) text += printable(line) + "\n";
  return text;
}

}  // namespace otro::audit
