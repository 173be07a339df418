#include "text/pipeline.h"

#include "base/fail.h"

namespace otro::text {

void Pipeline::apply(Cells& cells, const RunOptions& options) const {
  RunOptions now = options;
  for (const Stage& stage : stages) {
    const auto* added = std::get_if<AddedTokens>(&stage);
    if (added == nullptr) {
      now.untrusted = nullptr;  // The other stages move the text.
    } else if (now.untrusted != options.untrusted && added->has_control_tokens()) {
      refuse("untrusted text, where control tokens are matched after a normalizer,");
    }
    std::visit([&](const auto& held) { held.apply(cells, now); }, stage);
  }
}

std::vector<std::string> Pipeline::names() const {
  constexpr const char* kNames[] = {"added tokens", "NFC",   "space marker", "prefix",
                                    "replace",      "split", "unknown atoms"};
  static_assert(std::size(kNames) == std::variant_size_v<Stage>);
  std::vector<std::string> names;
  names.reserve(stages.size());
  for (const Stage& stage : stages) names.emplace_back(kNames[stage.index()]);
  return names;
}

}  // namespace otro::text
