// The work that is audited: one request at a fixed capacity, from read() to write().
#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "otro/session.h"

namespace otro::audit {

struct Prompt {
  std::string name;
  std::string text;
};

enum class Work : uint8_t { kEncode, kDecode, kKnownLeak };
inline const std::vector<std::string> kWorkNames = {"encode", "decode", "known leak"};
inline const std::string& name_of(Work work) { return kWorkNames[static_cast<size_t>(work)]; }

// All that the host may learn about a job.
struct Capacity {
  bool operator==(const Capacity&) const = default;

  uint32_t bytes = 0;
  uint32_t ids = 0;
};

// A job is a file: a public header, and a secret body whose size follows from the capacity.
struct Job {
  Work work;
  Capacity capacity;
  std::string name;
  std::string path;
};

// The least that holds each prompt, its ids and their text, rounded up.
Capacity capacity_for(const Tokenizer& tokenizer, std::span<const Prompt> prompts);

// Decoding takes the prompt's ids.
Job write_job(const std::string& path, Work work, Capacity capacity, const Prompt& prompt,
              const Tokenizer& tokenizer);
Work work_of(const File& job);
// Goes on from work_of(). Decoding is done whole, and then streamed for the first few ids.
void run_job(Work work, const File& job, const Tokenizer& tokenizer, const File& out);

}  // namespace otro::audit
