#include "audit/report/describe.h"

#include "base/fail.h"
#include "base/sha256.h"
#include "ct/kernel.h"
#include "measure/engine_names.h"

namespace otro::audit {
namespace {

// Lines of "  kReason,  // Its meaning", and then of "file:line:Reason::kReason".
constexpr std::string_view kDeclassifications =
#include "declassifications.inc"
    ;

std::vector<Declassification> list_declassifications() {
  std::vector<Declassification> reasons;
  std::istringstream lines{std::string(kDeclassifications)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  k")) {
      reasons.push_back({line.substr(2, line.find(',') - 2), line.substr(line.find("// ") + 3)});
      continue;
    }
    const auto reason =
        std::ranges::find(reasons, line.substr(line.rfind(':') + 1), &Declassification::reason);
    if (reason != reasons.end()) reason->places.push_back(line.substr(0, line.find(":Reason")));
  }
  return reasons;
}

std::string hash_of(const std::string& path) {
  const Array<char> bytes = File::open(path).map();
  return sha256({bytes.data(), bytes.size()});
}

std::string joined(const std::vector<std::string>& words, std::string_view gap) {
  std::string text;
  for (const std::string& word : words) text += join(text.empty() ? "" : gap, word);
  return text;
}

std::string describe(Capacity capacity) {
  return join(capacity.bytes, " bytes and ", capacity.ids,
              " ids for every prompt, so that they agree on every public fact");
}

}  // namespace

void describe_run(const Context& context, Report& report) {
  const AuditOptions& options = context.options;
  auto& facts = report.subject;
  std::vector<std::string> names;
  names.reserve(context.prompts.size());
  for (const Prompt& prompt : context.prompts) names.push_back(prompt.name);
  facts.emplace_back("version", OTRO_VERSION);
  facts.emplace_back("binary_sha256", hash_of(own_executable()));
  facts.emplace_back("inputs", joined(names, ", "));
  facts.emplace_back("granularity", options.granularity);
  if (!options.command.empty()) {
    facts.emplace_back("command", options.command);
    return;
  }
  if (!options.library.empty()) facts.emplace_back("library_sha256", hash_of(options.library));
  facts.emplace_back("tokenizer_sha256", context.tokenizer.info().sha256);
  facts.emplace_back("vector_path", ct::isa_name(ct::active_isa()));
  facts.emplace_back("options", joined(options.engine_arguments, " "));
  facts.emplace_back("capacity", describe(capacity_for(context.tokenizer, context.prompts)));
  report.declassifications = list_declassifications();
}

void describe_traces(const AuditOptions& options, const TraceHeader& header, Report& report) {
  report.subject = {
      {"version", OTRO_VERSION},
      {"binary_sha256", hash_of(own_executable())},
      {"inputs", joined(options.files, ", ")},
      {"granularity", options.granularity},
      {"tokenizer_sha256", header.tokenizer_sha256},
      {"vector_path", header.vector_path},
      {"options", join("--engine ", header.engine, ", saved traces of ", header.work)},
      {"capacity", describe(header.capacity)}};
}

}  // namespace otro::audit
