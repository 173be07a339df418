#include "prefill/timing/tuner.h"

#include <ranges>

#include "measure/text_table.h"
#include "tokenizer/plan.h"

namespace otro::prefill {
namespace {

// A setting starves the device if it leaves it idle between chunks, or cuts the prompt so fine
// that the prefill takes much longer than it must. The paper keeps utilisation above 83%.
constexpr double kMostIdleShare = 0.01;
constexpr double kLeastUtilisation = 0.83;
// Memory is not worth a gain below this.
constexpr double kEqualWithin = 1.002;

struct Score {
  bool starves() const { return idle_share > kMostIdleShare || utilisation < kLeastUtilisation; }

  Tuning tuning;
  double slowdown = 0;  // The mean over the prompts, against the fastest setting for each.
  double idle_share = 0;
  double utilisation = 1;
  double stall = 0;
};

void add_prompt(const std::vector<Runs>& runs, size_t prompts, std::vector<Score>& scores) {
  std::vector<Timings> medians(runs.size());
  std::ranges::transform(runs, medians.begin(), [](const Runs& one) { return median(one); });
  const double fastest = std::ranges::min(medians, {}, &Timings::first_token).first_token;
  const double least_work = std::ranges::min(medians, {}, &Timings::device_busy).device_busy;
  for (size_t i = 0; i < scores.size(); ++i) {
    const Timings& timings = medians[i];
    const double span = timings.device_busy + timings.device_idle;
    Score& score = scores[i];
    score.slowdown += timings.first_token / fastest / static_cast<double>(prompts);
    score.idle_share = std::max(score.idle_share, timings.device_idle / span);
    score.utilisation = std::min(score.utilisation, least_work / span);
    score.stall = std::max(score.stall, timings.oram_stall);
  }
}

// The smallest pool among those that are as good as the fastest.
const Score* best_of(const std::vector<Score>& scores) {
  double fastest = INFINITY;
  for (const Score& score : scores) {
    if (!score.starves()) fastest = std::min(fastest, score.slowdown);
  }
  const auto rank = [](const Score& score) {
    return std::pair(score.tuning.pool_size, score.slowdown);
  };
  const Score* best = nullptr;
  for (const Score& score : scores) {
    if (score.starves() || score.slowdown > fastest * kEqualWithin) continue;
    if (best == nullptr || rank(score) < rank(*best)) best = &score;
  }
  return best;
}

std::string table_of(const std::vector<Score>& scores, const Score* best) {
  using measure::fixed;
  std::vector<std::vector<std::string>> rows = {{"verdict", "pool size", "first chunk", "chunk",
                                                 "layers", "TTFT over best", "utilisation %",
                                                 "idle %", "stall ms"}};
  for (const Score& score : scores) {
    const Tuning& tuning = score.tuning;
    rows.push_back({&score == best    ? "chosen"
                    : score.starves() ? "starves"
                                      : "",
                    join(tuning.pool_size), join(tuning.chunking.first_tokens),
                    join(tuning.chunking.tokens), join(tuning.chunking.layers),
                    fixed(score.slowdown, 3), fixed(score.utilisation * 100, 1),
                    fixed(score.idle_share * 100, 1), fixed(score.stall * 1e3, 2)});
  }
  return measure::text_table(rows);
}

std::vector<Chunking> chunkings_in(SearchSpace space, uint32_t model_layers) {
  if (space.layers.empty()) {
    for (const uint32_t parts : {4, 3, 2, 1}) {
      const uint32_t depth = divide_up(model_layers, parts);
      if (!std::ranges::contains(space.layers, depth)) space.layers.push_back(depth);
    }
  }
  std::vector<Chunking> chunkings;
  for (const auto [first, chunk, layers] :
       std::views::cartesian_product(space.first_chunks, space.chunks, space.layers)) {
    if (first <= chunk) chunkings.push_back({chunk, first, layers});
  }
  if (chunkings.empty()) fail("every first chunk is longer than every chunk");
  return chunkings;
}

}  // namespace

TuningResult tune(const Trials& trials, const EngineOptions& pool, SearchSpace space) {
  const oram::PoolShape usual = Plan(trials.tokenizer, pool).pool_shape(Direction::kEncode);
  if (space.pool_sizes.empty()) {
    space.pool_sizes = {usual.instances / 2, usual.instances, 2 * usual.instances};
  }
  const std::string device = trials.model.device().name();
  const std::vector<Chunking> chunkings = chunkings_in(space, trials.model.layers());
  std::vector<Setting> settings;
  std::vector<Score> scores;
  for (const size_t pool_size : space.pool_sizes) {
    EngineOptions options = pool;
    options.pool_size = pool_size;
    const Session session = open_for_trials(trials.tokenizer, options);
    for (const Chunking chunking : chunkings) {
      settings.push_back({"pool", session, chunking});
      scores.push_back(
          {{trials.tokenizer.info().sha256, device, chunking, pool_size, usual.epoch}});
    }
  }

  for (const std::vector<Runs>& runs : trials.run(settings)) {
    add_prompt(runs, trials.prompts.size(), scores);
  }
  const Score* best = best_of(scores);
  return {join("Device: ", device, ". Epoch ", usual.epoch, ".\n\n", table_of(scores, best)),
          best == nullptr ? std::nullopt : std::optional(best->tuning)};
}

}  // namespace otro::prefill
