#include "prefill/graph/rope.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "prefill/device/numbers.h"

namespace otro::prefill {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// `kept` is the share of the frequency that is not slowed.
float slowed(float frequency, double factor, double kept) {
  kept = std::clamp(kept, 0.0, 1.0);
  return frequency * (kept + (1 - kept) / factor);
}

void scale_as_llama3(Rope& rope, const model::Json& parameters, double original_context) {
  const double low = positive_in(parameters, "low_freq_factor");
  const double high = positive_in(parameters, "high_freq_factor");
  if (high <= low) fail(R"("high_freq_factor" must be above "low_freq_factor")");
  for (float& frequency : rope.frequencies) {
    const double turns = original_context * frequency / kTurn;
    frequency = slowed(frequency, positive_in(parameters, "factor"), (turns - low) / (high - low));
  }
}

void scale_as_yarn(Rope& rope, const model::Json& parameters, double original_context,
                   double theta) {
  if (parameters.find("mscale_all_dim")) refuse("YaRN with \"mscale_all_dim\"");
  const double factor = positive_in(parameters, "factor", rope.context / original_context);
  const auto pairs = static_cast<double>(rope.frequencies.size());
  const auto pair_with = [&](double turns) {
    return pairs * std::log(original_context / (turns * kTurn)) / std::log(theta);
  };
  double low = pair_with(positive_in(parameters, "beta_fast", 32));
  double high = pair_with(positive_in(parameters, "beta_slow", 1));
  if (parameters.get("truncate", true)) {
    low = std::floor(low);
    high = std::ceil(high);
  }
  low = std::max(low, 0.0);
  high = std::min(high, 2 * pairs - 1);
  if (low == high) high += 0.001;
  for (size_t i = 0; i < rope.frequencies.size(); ++i) {
    rope.frequencies[i] = slowed(rope.frequencies[i], factor, (high - i) / (high - low));
  }
  rope.amplitude =
      positive_in(parameters, "attention_factor", 1 + 0.1 * std::log(std::max(factor, 1.0)));
  rope.context = std::clamp<double>(factor * original_context, rope.context, kMaxContext);
}

void scale_as_longrope(Rope& rope, const model::Json& parameters, uint32_t original_context) {
  const auto divided_by = [&](std::string_view key) {
    const std::vector<model::Json> factors = parameters[key].items();
    std::vector<float> frequencies = rope.frequencies;
    if (factors.size() != frequencies.size()) {
      fail(in_quotes(key), " needs ", frequencies.size(), " numbers");
    }
    for (size_t i = 0; i < factors.size(); ++i) frequencies[i] /= factors[i].as<double>();
    return frequencies;
  };
  rope.long_frequencies = divided_by("long_factor");
  rope.frequencies = divided_by("short_factor");
  rope.short_context = original_context;
  const double factor =
      positive_in(parameters, "factor", static_cast<double>(rope.context) / original_context);
  const double growth = std::log(std::max(factor, 1.0)) / std::log(original_context);
  rope.amplitude = positive_in(parameters, "attention_factor", std::sqrt(1 + growth));
}

}  // namespace

Rope read_rope(const std::optional<model::Json>& parameters, const RopeDefaults& defaults) {
  const auto number = [&](std::string_view key, double otherwise) {
    return parameters ? positive_in(*parameters, key, otherwise) : otherwise;
  };
  const double theta = number("rope_theta", defaults.theta);
  const double share = number("partial_rotary_factor", defaults.rotary_share);
  if (share != 1 && (!defaults.is_phi || share > 1)) refuse("this \"partial_rotary_factor\"");
  const auto width = static_cast<uint32_t>(defaults.head_size * share);
  if (width == 0 || width % (2 * kPack) != 0) {
    refuse("a head that rotates ", width, " numbers, which is no multiple of ", 2 * kPack, ",");
  }
  Rope rope{.frequencies = {}, .context = defaults.context};
  for (uint32_t i = 0; i < width; i += 2) {
    // In float, because thousands of positions multiply the difference from transformers.
    rope.frequencies.push_back(
        1 / std::pow(static_cast<float>(theta), static_cast<float>(i) / static_cast<float>(width)));
  }
  if (!parameters) return rope;

  const auto type = parameters->get<std::string_view>(
      "rope_type", parameters->get<std::string_view>("type", "default"));
  const uint32_t original_context =
      defaults.original_context != 0
          ? defaults.original_context
          : count_in(*parameters, "original_max_position_embeddings", kMaxContext, rope.context);
  if (type == "longrope" || (defaults.is_phi && (type == "su" || type == "yarn"))) {
    scale_as_longrope(rope, *parameters, original_context);
  } else if (type == "yarn") {
    scale_as_yarn(rope, *parameters, original_context, theta);
  } else if (type == "llama3") {
    scale_as_llama3(rope, *parameters, original_context);
  } else if (type == "linear") {
    for (float& frequency : rope.frequencies) frequency /= positive_in(*parameters, "factor");
  } else if (type != "default") {
    refuse("the RoPE scaling ", in_quotes(type));
  }
  return rope;
}

}  // namespace otro::prefill
