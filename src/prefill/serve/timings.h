#pragma once

#include <utility>

#include "base/fail.h"

namespace otro::prefill {

// Of one request, in seconds.
struct Timings {
  double first_token = 0;  // From the prompt's bytes to the first token's text.
  double tokenizer = 0;    // Encoding, on the host.
  double lead_in = 0;      // Until the device has its first chunk.
  double device_busy = 0;  // With the prefill.
  double device_idle = 0;  // Between chunks.
  double oram_stall = 0;   // Waiting for rebuilds, while encoding.
  double per_output_token = 0;
  size_t prompt_tokens = 0;
  size_t output_tokens = 0;
  size_t chunks = 0;
  bool is_complete = false;  // The model chose to stop.
};

constexpr std::pair<const char*, double Timings::*> kTimes[] = {
    {"ttft_ms", &Timings::first_token},
    {"tokenizer_ms", &Timings::tokenizer},
    {"lead_in_ms", &Timings::lead_in},
    {"device_busy_ms", &Timings::device_busy},
    {"device_idle_ms", &Timings::device_idle},
    {"oram_stall_ms", &Timings::oram_stall},
    {"output_token_ms", &Timings::per_output_token}};

// The members of a JSON object, without its braces.
inline std::string json_members(const Timings& timings) {
  std::string text =
      join("\"prompt_tokens\": ", timings.prompt_tokens, ", \"chunks\": ", timings.chunks,
           ", \"output_tokens\": ", timings.output_tokens);
  for (const auto& [name, time] : kTimes) text += join(", \"", name, "\": ", timings.*time * 1e3);
  return text;
}

}  // namespace otro::prefill
