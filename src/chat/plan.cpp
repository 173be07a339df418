#include "chat/plan.h"

#include <algorithm>

#include "model/json.h"

namespace otro::chat {

Plan parse_plan(std::string_view answer) {
  constexpr std::string_view kNames[] = {"literal", "secret", "join",    "choose", "strip",
                                         "field",   "slice",  "replace", "escape", "contains",
                                         "starts",  "ends",   "same",    "forbid"};
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(answer.data(), answer.size()).get(root) != simdjson::SUCCESS) {
    fail("the chat template gives text that is not Unicode");
  }
  const model::Json json(root, "the plan");
  if (const auto error = json.find("error")) fail(error->text());
  Plan plan;
  for (const model::Json& item : json["steps"].items()) {
    const auto op = std::ranges::find(kNames, item["op"].as<std::string_view>()) - kNames;
    const auto number = [&](const char* key, int64_t otherwise) {
      return static_cast<int32_t>(
          std::clamp<int64_t>(item.get(key, otherwise), -INT32_MAX, INT32_MAX));
    };
    Step step{static_cast<Op>(op),
              {},
              std::string(item.get<std::string_view>("text", "")),
              number("number", 0),
              number("limit", INT32_MAX)};
    for (const model::Json& input : item["inputs"].items()) {
      step.inputs.push_back(input.as<uint64_t>());
    }
    plan.push_back(std::move(step));
  }
  return plan;
}

}  // namespace otro::chat
