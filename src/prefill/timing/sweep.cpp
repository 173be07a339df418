#include "prefill/timing/sweep.h"

#include "ct/kernel.h"
#include "measure/text_table.h"
#include "tokenizer/plan.h"

namespace otro::prefill {
namespace {

using measure::fixed;

// Of the time to the first token, the part in which the device waits for the tokenizer.
double tokenizer_share(const Timings& timings) {
  return (timings.lead_in + timings.device_idle) / timings.first_token;
}

// The paper's upper bound: so many that the longest prompt never waits for a rebuild.
size_t instances_for(const Trials& trials, const EngineOptions& pool) {
  const Session session = open_for_trials(trials.tokenizer, pool);
  session.encode(trials.prompts.back().text);
  return session.stats().epochs + 1;
}

}  // namespace

Sweep sweep_ttft(const Trials& trials, const EngineOptions& pool, Chunking chunking,
                 bool is_simulated) {
  Sweep sweep{trials.model.device().name(), is_simulated, trials.prompts, {}};
  std::vector<Setting> settings;
  const auto add = [&](const char* name, Engine engine, size_t pool_size = 0, uint32_t first = 0) {
    EngineOptions options = pool;
    options.engine = engine;
    options.pool_size = pool_size;
    settings.push_back({name,
                        open_for_trials(trials.tokenizer, options),
                        {chunking.tokens, first, chunking.layers}});
    const bool has_pool = engine == Engine::kPool || engine == Engine::kSqrt;
    const Plan plan(trials.tokenizer, options);
    sweep.series.push_back(
        {name, has_pool ? plan.pool_shape(Direction::kEncode).instances : 0, {}});
  };
  add("plain", Engine::kPlain);
  add("path", Engine::kPath);
  add("sqrt", Engine::kSqrt);
  add("large pool", Engine::kPool, instances_for(trials, pool));
  add("pool", Engine::kPool, pool.pool_size);
  add("chunked pool", Engine::kPool, pool.pool_size, chunking.first_tokens);
  add("scan", Engine::kScan);

  for (const std::vector<Runs>& runs : trials.run(settings)) {
    for (size_t i = 0; i < settings.size(); ++i) {
      std::vector<double> ratios;
      ratios.reserve(trials.rounds);
      for (size_t round = 0; round < trials.rounds; ++round) {
        ratios.push_back(runs[i][round].first_token / runs[0][round].first_token);
      }
      sweep.series[i].points.push_back({median(runs[i]), median(ratios)});
    }
  }
  return sweep;
}

std::string Sweep::table() const {
  std::vector<std::vector<std::string>> ratios = {{"words", "tokens", "plain ms"}};
  for (size_t i = 0; i < prompts.size(); ++i) {
    ratios.push_back({join(prompts[i].words), join(prompts[i].tokens),
                      fixed(series[0].points[i].timings.first_token * 1e3, 1)});
  }
  std::vector<std::vector<std::string>> summary = {
      {"", "instances", "mean TTFT", "tokenizer %", "most stall ms", "most idle ms", "ms a token"}};
  for (const Series& one : series) {
    ratios[0].push_back(one.name);
    const auto count = static_cast<double>(prompts.size());
    double ratio = 0, share = 0, stall = 0, idle = 0, token = 0;
    for (size_t i = 0; i < prompts.size(); ++i) {
      const Point& point = one.points[i];
      ratios[i + 1].push_back(fixed(point.ratio, 3));
      ratio += point.ratio / count;
      share += tokenizer_share(point.timings) / count;
      token += point.timings.per_output_token / count;
      stall = std::max(stall, point.timings.oram_stall);
      idle = std::max(idle, point.timings.device_idle);
    }
    summary.push_back({one.name, one.instances == 0 ? "-" : join(one.instances), fixed(ratio, 3),
                       fixed(share * 100, 1), fixed(stall * 1e3, 2), fixed(idle * 1e3, 2),
                       fixed(token * 1e3, 2)});
  }
  return join("Time to first token over plain's. Device: ", device, ". Vector path ",
              ct::isa_name(ct::active_isa()), ".\n\n", measure::text_table(ratios), "\n",
              measure::text_table(summary));
}

std::string Sweep::json() const {
  std::string rows;
  for (const Series& one : series) {
    for (size_t i = 0; i < prompts.size(); ++i) {
      const auto& [timings, ratio] = one.points[i];
      rows += join(rows.empty() ? "" : ",", "\n  {\"setting\": ", in_quotes(one.name),
                   ", \"instances\": ", one.instances, ", \"words\": ", prompts[i].words,
                   ", \"bytes\": ", prompts[i].text.size(), ", \"ttft_ratio\": ", ratio,
                   ", \"tokenizer_share\": ", tokenizer_share(timings), ", ", json_members(timings),
                   "}");
    }
  }
  return join(R"({"version": 1, "device": )", in_quotes(device),
              ", \"simulated\": ", std::boolalpha, is_simulated,
              ", \"vector_path\": ", in_quotes(ct::isa_name(ct::active_isa())), ", \"results\": [",
              rows, "\n]}\n");
}

}  // namespace otro::prefill
