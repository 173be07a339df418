#pragma once

#include "audit/table/trace_file.h"

namespace otro::audit {

// Runs the job `requests` times in a new session, and writes the trace to `out`. Zero requests
// means as many as the statistics need, which is settled before any is recorded.
void record_trace(const Tokenizer& tokenizer, const EngineOptions& engine, const Job& job,
                  size_t requests, const File& out);

// For `otro trace`. A capacity of zero bytes means the least that holds the prompt.
void trace_prompt(const Tokenizer& tokenizer, const EngineOptions& engine, Work work,
                  const std::string& prompt_path, size_t capacity, size_t requests,
                  const std::string& out_path);

}  // namespace otro::audit
