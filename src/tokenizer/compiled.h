#pragma once

#include <mutex>

#include "chat/planner.h"
#include "decode/decoder.h"
#include "merge/engine.h"
#include "oram/hashed_table.h"
#include "oram/plain_table.h"
#include "otro/tokenizer.h"
#include "scan/engine.h"
#include "text/pipeline.h"

namespace otro {

// Made on first use, by whichever thread comes first.
template <class T>
class Lazy {
 public:
  template <class Make>
  T& get(Make make) const {
    std::call_once(once_, [&] { value_ = std::make_unique<T>(make()); });
    return *value_;
  }

 private:
  mutable std::once_flag once_;
  mutable std::unique_ptr<T> value_;
};

// All that running a tokenizer needs. Everything in it is public.
struct Compiled {
  // Raise this whenever the meaning or layout of anything in fields() changes.
  static constexpr uint32_t kLayoutVersion = 10;

  static std::shared_ptr<Compiled> from_json(Array<char> json);

  oram::PlainTable& plain_table() const;
  const oram::HashedEntries& hashed_entries() const;
  const oram::Blocks& token_blocks() const;
  // Decodes each id to its name in quotes, and a comma.
  const decode::Decoder& name_decoder() const;
  const std::string& config() const { return config_.get(read_config); }
  const text::Pipeline& transformers_pipeline() const;
  chat::Planner& planner() const;

  void fields(auto& archive) {
    archive(id_count, merge_count, added_count, atoms, prefix_ids, suffix_ids, pipeline, scan,
            merge, decoder, control_tokens);
  }

  Array<char> json;
  std::string json_sha256;
  // It may download, or fail, so it waits until something needs the result.
  std::function<std::string()> read_config = [] { return "{}"; };
  std::string python;

  uint32_t id_count = 0;
  uint32_t merge_count = 0;
  uint32_t added_count = 0;
  std::string atoms;
  std::vector<uint32_t> prefix_ids;
  std::vector<uint32_t> suffix_ids;
  text::Pipeline pipeline;
  scan::Engine scan;
  merge::Engine merge;
  decode::Decoder decoder;
  Array<char> control_tokens;  // As a JSON array.

 private:
  Lazy<oram::PlainTable> plain_table_;
  Lazy<oram::HashedEntries> hashed_entries_;
  Lazy<oram::Blocks> token_blocks_;
  Lazy<decode::Decoder> name_decoder_;
  Lazy<std::string> config_;
  Lazy<std::optional<text::Pipeline>> transformers_pipeline_;
  Lazy<chat::Planner> planner_;
};

// For otro's own tools, which look inside a Tokenizer.
struct Internals {
  static const Compiled& of(const Tokenizer& tokenizer) { return *tokenizer.compiled_; }
  static SessionState* session_of(const Tokenizer& tokenizer) { return tokenizer.session_.get(); }
  // What the planner needs to know of a chat, and its secrets.
  static std::string request_for(const Chat& chat, const ChatOptions& options);
  static std::span<const ct::Bytes> secrets_of(const Chat& chat);
};

}  // namespace otro
