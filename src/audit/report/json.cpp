#include <nlohmann/json.hpp>

#include "audit/report/formats.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

using Json = nlohmann::ordered_json;
constexpr int kReportVersion = 1;

std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json level_json(const LevelResult& level) {
  Json findings = Json::array();
  for (const auto& [kind, site, inputs, detail] : level.findings) {
    findings.push_back({{"kind", kind},
                        {"function", site.function},
                        {"file", site.file},
                        {"line", site.line},
                        {"inputs", inputs},
                        {"detail", detail}});
  }
  Json replays = Json::array();
  for (const Replay& replay : level.replays) {
    replays.push_back({{"work", replay.work}, {"input", replay.input}, {"text", replay.text}});
    if (replay.share) replays.back()["recovered"] = *replay.share;
    if (replay.share_from_other) replays.back()["recovered_from_other"] = *replay.share_from_other;
  }
  return {{"verdict", name_of(level.verdict())},
          {"seconds", level.seconds},
          {"summary", level.summary},
          {"notes", level.notes},
          {"doubts", level.doubts},
          {"findings", findings},
          {"replays", replays}};
}

Json subject_json(const Report& report) {
  Json json = {{"report_version", kReportVersion}, {"verdict", name_of(report.verdict)}};
  for (const auto& [name, value] : report.subject) json["audited"][name] = value;
  json["declassifications"] = Json::array();
  for (const auto& [reason, meaning, places] : report.declassifications) {
    json["declassifications"].push_back(
        {{"reason", reason}, {"meaning", meaning}, {"places", places}});
  }
  return json;
}

std::string uri_of(const std::string& path) {
  std::ostringstream uri;
  if (path.starts_with('/')) uri << "file://";
  for (const unsigned char byte : path) {
    const bool is_plain = std::isalnum(byte) != 0 || std::string_view("/._-").contains(byte);
    uri << (is_plain ? join(byte) : join("%", std::hex, byte / 16, byte % 16));
  }
  return uri.str();
}

Json sarif_result(const LevelResult& level, const Finding& finding) {
  Json location = {
      {"logicalLocations", Json::array({Json{{"fullyQualifiedName", finding.site.function}}})}};
  if (!finding.site.file.empty())
    location["physicalLocation"]["artifactLocation"]["uri"] = uri_of(finding.site.file);
  if (finding.site.line > 0 && !finding.site.file.empty()) {
    location["physicalLocation"]["region"]["startLine"] = finding.site.line;
  }
  const std::string text =
      join("Leak by ", finding.kind, ", shown by ", inputs_of(finding), " (", finding.detail, ").");
  return {{"ruleId", name_of(level.level)},
          {"level", "error"},
          {"message", {{"text", text}}},
          {"locations", Json::array({location})}};
}

}  // namespace

std::string as_json(const Report& report) {
  Json json = subject_json(report);
  for (const LevelResult& level : report.levels)
    json["levels"][name_of(level.level)] = level_json(level);
  return dumped(json);
}

std::string as_sarif(const Report& report) {
  Json rules = Json::array();
  Json results = Json::array();
  Json notifications = Json::array();
  bool is_complete = true;
  for (const LevelResult& level : report.levels) {
    const std::string& name = name_of(level.level);
    const auto notify = [&](const char* severity, const std::string& text) {
      notifications.push_back(
          {{"level", severity}, {"message", {{"text", join(name, ": ", text)}}}});
    };
    rules.push_back(
        {{"id", name},
         {"shortDescription", {{"text", join("A leak that the ", name, " level sees")}}}});
    for (const Finding& finding : level.findings) results.push_back(sarif_result(level, finding));
    notify("note", join(name_of(level.verdict()), ": ", level.summary));
    for (const std::string& doubt : level.doubts) notify("error", doubt);
    is_complete = is_complete && level.doubts.empty();
  }
  const Json invocation = {{"executionSuccessful", is_complete},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {
      {"tool", {{"driver", {{"name", "otro audit"}, {"version", OTRO_VERSION}, {"rules", rules}}}}},
      {"invocations", Json::array({invocation})},
      {"results", results},
      {"properties", subject_json(report)}};
  return dumped({{"$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}});
}

}  // namespace otro::audit
