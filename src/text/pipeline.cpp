#include "text/pipeline.h"

namespace otro::text {

void Pipeline::apply(Cells& cells, const RunOptions& options) const {
  for (const Stage& stage : stages) {
    std::visit([&](const auto& held) { held.apply(cells, options); }, stage);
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
