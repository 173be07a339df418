#include "audit/common/prompts.h"

#include "base/fail.h"
#include "base/public_text.h"
#include "format/secret_file.h"
#include "model/spec.h"
#include "tokenizer/compiled.h"

namespace otro::audit {
namespace {

constexpr size_t kSpecialPromptBytes = 40;

std::string special_tokens(const Tokenizer& tokenizer) {
  std::string text = "<|";
  const Array<char>& json = Internals::of(tokenizer).json;
  const model::Spec spec = model::parse_spec({json.data(), json.size()});
  for (const model::AddedToken& token : spec.added_tokens) {
    if (text.size() + token.content.size() < kSpecialPromptBytes) text += token.content + "a";
  }
  return text + "|>";
}

size_t character_start(std::string_view text, size_t position) {
  position = std::min(position, text.size());
  while (position > 0 && position < text.size() && is_continuation_byte(text[position])) --position;
  return position;
}

}  // namespace

std::vector<Prompt> built_in_prompts(const Tokenizer& tokenizer) {
  return {
      {"prose", "My doctor's note says 40 mg. Is that safe?"},
      {"one word", "no no no no no no no no no no no"},
      {"CJK", "\u79c1\u306e\u79d8\u5bc6\u3002\u8bf7\u522b\u8bf4\u51fa\u53bb\ube44\ubc00"},
      {"combining marks",
       "e\u0301a\u0323\u0308\u0301 o\u0328\u0304 \u1100\u1161\u11a8 q\u0307\u0323"},
      {"whitespace", " \t\r\n\n    \u00a0\u3000  \n\t\t x  "},
      {"special tokens", special_tokens(tokenizer)},
  };
}

Prompt read_prompt(const std::string& path) {
  return naming(path, [&] {
    const File file = path == "-" ? File::standard_input() : File::open(path);
    if (file.size() > kMaxPromptBytes) fail("over the auditor's limit of 1 MiB for a prompt");
    const ct::Bytes bytes = format::read_secret(file, kMaxPromptBytes);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return Prompt{path, std::string(without_byte_order_mark(text))};
  });
}

std::vector<Prompt> shortened(const Context& context, LevelResult& result) {
  const size_t bytes = context.options.traced_bytes;
  std::vector<Prompt> prompts = context.prompts;
  const std::string first = prompts.front().text;
  size_t shared = first.size();
  size_t longest = 0;
  for (const Prompt& prompt : prompts) {
    shared =
        std::min<size_t>(shared, std::ranges::mismatch(first, prompt.text).in1 - first.begin());
    longest = std::max(longest, prompt.text.size());
  }
  if (longest <= bytes) return prompts;
  result.notes.push_back(join("It saw ", bytes, " bytes of each prompt, from where they first ",
                              "differ; --traced-bytes raises that."));
  for (Prompt& prompt : prompts) {
    prompt.text.erase(0, character_start(first, shared));
    prompt.text.resize(character_start(prompt.text, bytes));
  }
  return prompts;
}

std::vector<Job> write_jobs(const Context& context, Work work, std::span<const Prompt> prompts) {
  const Capacity capacity = capacity_for(context.tokenizer, prompts);
  std::vector<Job> jobs;
  for (const Prompt& prompt : prompts) {
    const std::string path = context.scratch / join(name_of(work), "-", jobs.size(), ".job");
    jobs.push_back(write_job(path, work, capacity, prompt, context.tokenizer));
  }
  return jobs;
}

std::vector<Job> write_known_leak(const Context& context) {
  const Prompt pair[] = {{"known leak a", "a"}, {"known leak b", "b"}};
  return write_jobs(context, Work::kKnownLeak, pair);
}

}  // namespace otro::audit
