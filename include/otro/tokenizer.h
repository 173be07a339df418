// Hugging Face's ids, from a run whose instructions and addresses do not depend on the text.
//
// Text, ids and the lengths marked secret stay secret only if the caller, too, never branches on
// them or uses them as an index. otro wipes its own copies; the caller wipes the ones it holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "otro/error.h"

namespace otro {

// Decoding skips it.
constexpr uint32_t kPadId = 0xFFFFFFFF;
constexpr uint32_t kMaxPadTo = 1 << 24;
constexpr size_t kDefaultMaxBytes = size_t{256} << 20;
// The most that any `max_bytes` allows.
constexpr size_t kHighestMaxBytes = size_t{640} << 20;

struct LoadOptions {
  bool offline = false;
  std::string expected_sha256 = {};  // Of the file that is loaded, in hexadecimal.
  // Called during a download, with the bytes so far and the total, or zero if that is unknown.
  std::function<void(size_t, size_t)> on_progress = {};
  std::string python = {};  // With Jinja2, for chat templates. See docs/chats.md for the default.
};

enum class Side : uint8_t { kRight, kLeft };

struct EncodeOptions {
  bool add_special = true;     // Adds the post-processor's tokens, such as BOS.
  bool split_special = false;  // Treats special tokens typed in the text as text.
  uint32_t pad_to = 1;         // encode() pads the ids to a multiple of this.
  uint32_t pad_id = kPadId;
  size_t max_bytes = kDefaultMaxBytes;
  uint32_t min_ids = 0;  // encode() also pads to at least this many.
  Side pad_side = Side::kRight;
  size_t max_ids = SIZE_MAX;  // Cuts the text's ids so that, with the special ones, they fit.
  Side cut_side = Side::kRight;
  // If not empty, a secret byte for each byte of text. Where that is not zero, the text cannot give
  // a control token.
  std::span<const uint8_t> untrusted = {};
  // Splits the text as `transformers` does where its class overrides tokenizer.json. Chats always
  // do.
  bool as_transformers = false;
  size_t threads = 1;  // At most, for one long text. A batch shares out its own.
};

struct BatchOptions {
  size_t threads = 1;      // At most. They share the work by its sizes alone.
  bool same_size = false;  // Pads every list of ids to the longest, and shows only that size.
  std::span<const std::span<const uint8_t>> untrusted = {};  // If not empty, a mask for each text.
};

struct DecodeOptions {
  bool skip_special = false;
  bool refuse_unknown = false;  // Throws UnknownIdError. Otherwise such an id gives no text.
  size_t max_bytes = kDefaultMaxBytes;
};

struct TokenizerInfo {
  std::string sha256;  // Of the tokenizer.json.
  size_t ids = 0;      // One more than the highest.
  size_t merges = 0;
  size_t added_tokens = 0;
  std::string atoms;
  std::vector<std::string> stages;
  std::vector<uint32_t> prefix_ids;
  std::vector<uint32_t> suffix_ids;
};

struct AddedToken {
  uint32_t id;
  bool special;
  bool control;  // Untrusted text cannot give it.
};

// A plain table: looking a secret up in it shows that secret to the host.
struct Vocabulary {
  std::vector<std::optional<std::string>> names;  // By id, added tokens included.
  std::vector<AddedToken> added;
  size_t size_without_added = 0;
};

class Chat;
struct ChatOptions;
struct ChatText;
struct Compiled;
class SessionState;

// The ids of one text, a few at a time. A Session's engine tokenizes only as far as it must.
class Chunks {
 public:
  Chunks(Chunks&&) noexcept;
  Chunks& operator=(Chunks&&) noexcept;
  ~Chunks();

  // Every chunk but the last has the size that was asked for. Empty after the last.
  std::vector<uint32_t> next();

 private:
  friend class Tokenizer;
  struct State;
  explicit Chunks(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Decodes one id at a time, into frames of one size with a secret length inside.
class DecodeStream {
 public:
  DecodeStream(DecodeStream&&) noexcept;
  DecodeStream& operator=(DecodeStream&&) noexcept;
  ~DecodeStream();

  size_t frame_size() const;
  // Fills frame_size() bytes with whole characters and then zeros. Returns the secret length.
  size_t push(uint32_t id, std::span<char> frame);
  // The last frame: U+FFFD if a character was left unfinished. The stream then starts afresh.
  size_t finish(std::span<char> frame);

 private:
  friend class Tokenizer;
  struct State;
  explicit DecodeStream(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Runs the scan engine; otro/session.h has the others. It is immutable, cheap to copy, and safe to
// share between threads. Failures throw otro::Error.
class Tokenizer {
 public:
  // `source` is a tokenizer.json, a folder that holds one, a compiled file or a Hub name.
  static Tokenizer load(const std::string& source, const LoadOptions& options = {});
  // The contents of a tokenizer.json or a compiled file.
  static Tokenizer from_bytes(std::string_view bytes, const LoadOptions& options = {});

  // Writes a compiled file, which loads in milliseconds.
  void save(const std::filesystem::path& path) const;
  std::string to_bytes() const;
  TokenizerInfo info() const;
  Vocabulary vocabulary() const;
  // The settings of tokenizer_config.json, chat template included, as a JSON object.
  const std::string& config() const;

  // The size of the text and the number of ids are public.
  std::vector<uint32_t> encode(std::string_view text, const EncodeOptions& options = {}) const;
  std::string decode(std::span<const uint32_t> ids, const DecodeOptions& options = {}) const;

  // Of several failures, the first is thrown as a BatchError.
  std::vector<std::vector<uint32_t>> encode_batch(std::span<const std::string_view> texts,
                                                  const EncodeOptions& options = {},
                                                  const BatchOptions& batch = {}) const;
  std::vector<std::string> decode_batch(std::span<const std::span<const uint32_t>> lists,
                                        const DecodeOptions& options = {},
                                        const BatchOptions& batch = {}) const;

  // See otro/chat.h.
  std::vector<uint32_t> encode_chat(const Chat& chat) const;
  std::vector<uint32_t> encode_chat(const Chat& chat, const ChatOptions& options) const;
  std::vector<std::vector<uint32_t>> encode_chats(std::span<const Chat> chats,
                                                  const ChatOptions& options,
                                                  const BatchOptions& batch = {}) const;
  ChatText render_chat(const Chat& chat, const ChatOptions& options) const;

  // Only the sizes of the two buffers are public. The text is the first `length` bytes of `buffer`,
  // and `ids` is filled up with the pad id. Returns the number of ids, which is secret like
  // `length`; if it is above ids.size(), the rest were cut off.
  size_t encode_into(std::span<const char> buffer, size_t length, std::span<uint32_t> ids,
                     const EncodeOptions& options = {}) const;
  // Likewise. Fills `text` up with zeros, and returns the secret length. If that is above
  // text.size(), `text` holds nothing of use.
  size_t decode_into(std::span<const uint32_t> ids, std::span<char> text,
                     const DecodeOptions& options = {}) const;

  // Together the chunks are encode(text, options), but for truncation and padding.
  Chunks chunks(std::string_view text, size_t ids_per_chunk,
                const EncodeOptions& options = {}) const;
  DecodeStream stream(const DecodeOptions& options = {}) const;

  // The vocabulary's own names for the ids, as a JSON array. Its size is public.
  std::string name_tokens(std::span<const uint32_t> ids, const DecodeOptions& options = {}) const;

 protected:
  std::shared_ptr<const Compiled> compiled_;
  std::shared_ptr<SessionState> session_;

 private:
  friend struct Internals;
  explicit Tokenizer(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
};

}  // namespace otro
