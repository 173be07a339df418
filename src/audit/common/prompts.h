#pragma once

#include "audit/common/context.h"

namespace otro::audit {

constexpr size_t kMaxPromptBytes = 1 << 20;

// Short, and as unlike each other as prompts get.
std::vector<Prompt> built_in_prompts(const Tokenizer& tokenizer);
Prompt read_prompt(const std::string& path);
// At most --traced-bytes of each, in whole characters, from where they first differ. Notes any cut.
std::vector<Prompt> shortened(const Context& context, LevelResult& result);

// One for each prompt, all at one capacity.
std::vector<Job> write_jobs(const Context& context, Work work, std::span<const Prompt> prompts);
// A pair that every level must tell apart.
std::vector<Job> write_known_leak(const Context& context);

}  // namespace otro::audit
