#include "audit/report/formats.h"
#include "base/fail.h"
#include "base/public_text.h"

namespace otro::audit {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>otro audit</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: .5rem 0 }
th, td { text-align: left; vertical-align: top; padding: .25rem 1rem .25rem 0; border-top: 1px solid #8884 }
td + td { overflow-wrap: anywhere; min-width: 7em; white-space: pre-wrap }
.pass { color: #1a8f3c } .leak { color: #d1242f } .inconclusive { color: #b07400 } .skipped { color: #888 }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)); gap: .5rem }
figure { margin: 0; max-width: 30rem; overflow-wrap: anywhere } svg { border: 1px solid #8886; width: 100% }
</style>
)";

std::string escaped(std::string_view text) {
  return replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;");
}

std::string element(std::string_view name, std::string_view text) {
  return join("<", name, ">", escaped(text), "</", name, ">");
}

std::string row(const std::vector<std::string>& cells, std::string_view name = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += element(name, cell);
  return html;
}

std::string table(const std::vector<std::string>& heads, const std::string& rows) {
  return rows.empty() ? ""
                      : join("<table>", heads.empty() ? "" : row(heads, "th"), rows, "</table>\n");
}

std::string badge(Verdict verdict) {
  return join("<b class=", name_of(verdict), ">", name_of(verdict), "</b>");
}

std::string plots_of(const LevelResult& level, const std::string& work) {
  std::vector<const Plot*> plots;
  for (const Plot& plot : level.plots) {
    if (plot.work == work) plots.push_back(&plot);
  }
  if (plots.empty()) return "";
  std::string html = element("h3", work + ": address (up) over time (right)") + "<div class=plots>";
  const std::vector<std::string> pictures = draw(plots);
  for (size_t i = 0; i < plots.size(); ++i) {
    html += join("<figure>", pictures[i], element("figcaption", plots[i]->input), "</figure>");
  }
  return html + "</div>\n";
}

std::string section_of(const LevelResult& level) {
  if (level.verdict() == Verdict::kSkipped) return "";
  std::string html = join("<h2>", name_of(level.level), ": ", badge(level.verdict()), "</h2>",
                          element("p", level.summary));
  for (const std::string& doubt : level.doubts) html += element("p", "In doubt: " + doubt);
  for (const std::string& note : level.notes) html += element("p", note);
  std::string findings;
  for (const Finding& finding : level.findings) {
    findings += row({finding.kind, finding.site.function, place_of(finding.site),
                     inputs_of(finding), finding.detail});
  }
  std::string replays;
  for (const Replay& replay : level.replays) {
    replays += row({replay.work, replay.input, percent(replay.share),
                    percent(replay.share_from_other), in_quotes(replay.text)});
  }
  return html + table({"Leak", "Function", "Place", "Shown by", "Detail"}, findings) +
         table({"Replay", "Input", "Recovered", "From another trace", "Text"}, replays) +
         plots_of(level, name_of(Work::kEncode)) + plots_of(level, name_of(Work::kDecode));
}

}  // namespace

std::string as_html(const Report& report) {
  std::string levels;
  std::string sections;
  for (const LevelResult& level : report.levels) {
    levels += join(row({name_of(level.level)}), "<td>", badge(level.verdict()),
                   element("td", level.summary));
    sections += section_of(level);
  }
  std::string subject;
  for (const auto& [name, value] : report.subject) subject += row({name, value});
  std::string reasons;
  for (const auto& [reason, meaning, places] : report.declassifications) {
    std::string list;
    for (const std::string& place : places) list += join(list.empty() ? "" : ", ", place);
    reasons += row({reason, meaning, list});
  }
  return join(kHead, "<h1>otro audit: ", badge(report.verdict), "</h1>", table({}, levels),
              element("h2", "What was audited"), table({}, subject), sections,
              reasons.empty() ? "" : element("h2", "Declassifications"),
              table({"Reason", "What becomes public", "Where"}, reasons), "</html>\n");
}

}  // namespace otro::audit
