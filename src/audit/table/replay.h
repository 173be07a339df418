// The attack: rebuilding a prompt from the addresses of its table accesses.
#pragma once

#include <unordered_set>

#include "audit/table/trace_file.h"
#include "model/vocabulary.h"

namespace otro::audit {

// Knows the tokenizer and the layout of its tables, but no key.
class Attacker {
 public:
  explicit Attacker(const Tokenizer& tokenizer);

  // From the first request of a trace.
  std::string recover(const std::string& trace_path) const;

 private:
  using Entries = std::vector<uint32_t>;

  std::string from_plain_table(const Entries& probes) const;
  std::string from_blocks(const Entries& slots) const;
  std::map<size_t, std::string> name_misses(const Entries& probes) const;
  std::string text_of(uint32_t id) const;

  const Tokenizer& tokenizer_;
  model::Spec spec_;
  model::Vocabulary vocabulary_;
};

// The share of the bytes of `text` that lie in a stretch of six that `guess` has too.
double share_recovered(std::string_view text, std::string_view guess);

}  // namespace otro::audit
