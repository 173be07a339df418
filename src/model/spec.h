// A tokenizer.json, parsed. Names follow its format 1.0, in whose terms format 2.0 is read too.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace otro::model {

// Ids and merge ranks are below this.
constexpr uint32_t kIdLimit = (1 << 21) - 2;  // With the decoder's two more, ids fit in 21 bits.
constexpr uint32_t kNoId = UINT32_MAX;

// U+2581, which SentencePiece vocabularies have in place of a space.
constexpr std::string_view kSpaceMarker = "\u2581";

struct AddedToken {
  std::string content;
  uint32_t id = 0;
  bool special = false;
  bool normalized = false;
  bool single_word = false;
  bool lstrip = false;
  bool rstrip = false;
  bool control = false;  // See model/control_tokens.h.
};

// Format 2.0 has the last two, of which the first imitates Oniguruma.
enum class RegexSyntax : uint8_t { kOniguruma, kLikeOniguruma, kFancyRegex };

struct SearchPattern {
  std::string text;
  bool is_regex = false;
  RegexSyntax syntax = RegexSyntax::kOniguruma;
};

struct Nfc {};
struct Prepend {
  std::string text;
};
struct Replace {
  SearchPattern pattern;
  std::string content;
};
using Normalizer = std::variant<Nfc, Prepend, Replace>;

enum class SplitBehavior : uint8_t {
  kIsolated,
  kRemoved,
  kContiguous,
  kMergedWithPrevious,
  kMergedWithNext,
};
struct Split {
  SearchPattern pattern;
  SplitBehavior behavior = SplitBehavior::kIsolated;
  bool invert = false;
};
struct Digits {
  bool individual = false;
};
enum class PrependScheme : uint8_t { kAlways, kFirst, kNever };
struct Metaspace {
  std::string replacement;
  PrependScheme prepend_scheme = PrependScheme::kAlways;
  bool split = true;
};
struct ByteLevel {
  bool add_prefix_space = false;
  bool use_regex = true;
};
struct PrefixSpace {};
using PreTokenizer = std::variant<Split, Digits, Metaspace, ByteLevel, PrefixSpace>;

struct ByteFallback {};
struct Fuse {};
struct Strip {
  std::string content;
  uint64_t start = 0;
  uint64_t stop = 0;
};
using Decoder = std::variant<Replace, Metaspace, ByteLevel, ByteFallback, Fuse, Strip>;

struct Merge {
  uint32_t left;
  uint32_t right;
  uint32_t result;
};

struct Bpe {
  std::vector<std::optional<std::string_view>> tokens;  // By id.
  size_t vocabulary_size = 0;
  std::vector<Merge> merges;  // By rank. Of a repeated pair, the last counts.
  uint32_t unknown_id = kNoId;
  bool fuse_unknown = false;
  bool byte_fallback = false;
  bool ignore_merges = false;
};

struct Spec {
  bool is_format_2 = false;
  std::vector<AddedToken> added_tokens;
  std::vector<Normalizer> normalizers;
  std::vector<PreTokenizer> pre_tokenizers;
  Bpe bpe;
  std::vector<uint32_t> prefix_ids;
  std::vector<uint32_t> suffix_ids;
  std::optional<std::vector<Decoder>> decoders;  // With none, tokens are joined by spaces.
  std::shared_ptr<const void> token_storage;
};

// Refuses, by name, whatever it does not know.
Spec parse_spec(std::string_view json);

bool is_byte_level(const Spec& spec);

// The same document without its BOM and indentation.
std::string minify(std::string_view json);

}  // namespace otro::model
