#include "prefill/timing/trials.h"

#include "prefill/device/host_memory.h"
#include "prefill/serve/answer.h"

namespace otro::prefill {
namespace {

constexpr size_t kMaxPromptBytes = size_t{4} << 20;
constexpr std::string_view kSpaces = " \t\r\n";

Timings run_once(const Trials& trials, const Prompt& prompt, const Setting& setting) {
  Answer answer(setting.session.stream());
  const Timings timings =
      generate(trials.tokenizer, setting.session, trials.model,
               {prompt.text, {}, setting.chunking, trials.output_tokens},
               [&](const LanguageModel::Token& token) { answer.push(token.id); });
  if (timings.prompt_tokens != prompt.tokens) fail(setting.name, " gave other ids than scan");
  return timings;
}

void finish_rebuilds(const Session& session) {
  session.prepare_to_encode();
  session.prepare_to_decode();
}

}  // namespace

std::vector<Prompt> prompts_of(std::string_view text, std::vector<size_t> word_counts,
                               const Tokenizer& tokenizer) {
  if (text.find_first_not_of(kSpaces) == std::string_view::npos) fail("the text has no words");
  std::ranges::sort(word_counts);
  std::vector<Prompt> prompts;
  std::string repeated;
  size_t end = 0;
  size_t words = 0;
  for (const size_t wanted : word_counts) {
    for (; words < wanted; ++words) {
      if (repeated.find_first_not_of(kSpaces, end) == std::string::npos) (repeated += text) += '\n';
      end = repeated.find_first_of(kSpaces, repeated.find_first_not_of(kSpaces, end));
      if (end > kMaxPromptBytes) fail(wanted, " words of this text are over 4 MiB");
    }
    const std::string prompt = repeated.substr(0, end);
    prompts.push_back({wanted, prompt, tokenizer.encode(prompt).size()});
  }
  return prompts;
}

Session open_for_trials(const Tokenizer& tokenizer, EngineOptions options) {
  options.memory_budget = free_host_bytes();
  Session session = Sessions(tokenizer, options).open("");
  finish_rebuilds(session);
  return session;
}

std::vector<std::vector<Runs>> Trials::run(const std::vector<Setting>& settings) const {
  std::vector<std::vector<Runs>> results;
  for (const Prompt& prompt : prompts) {
    std::vector<Runs>& runs = results.emplace_back(settings.size());
    // Round zero is not counted: in it a device loads the kernels for each new size of chunk.
    for (size_t round = 0; round <= rounds; ++round) {
      for (size_t turn = 0; turn < settings.size(); ++turn) {
        const size_t i = (turn + round) % settings.size();
        const Timings timings = run_once(*this, prompt, settings[i]);
        finish_rebuilds(settings[i].session);
        if (round > 0) runs[i].push_back(timings);
      }
    }
  }
  return results;
}

Timings median(const Runs& runs) {
  Timings middle = runs.front();
  for (const auto& [name, time] : kTimes) {
    std::vector<double> values;
    for (const Timings& run : runs) values.push_back(run.*time);
    middle.*time = median(values);
  }
  return middle;
}

}  // namespace otro::prefill
