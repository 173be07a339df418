#include "model/spec.h"

#include <absl/container/flat_hash_map.h>

#include "model/components.h"
#include "model/control_tokens.h"

namespace otro::model {
namespace {

using IdsByToken = absl::flat_hash_map<std::string_view, uint32_t>;

simdjson::dom::element parse_json(simdjson::dom::document& document, std::string_view json) {
  if (json.starts_with("version https://git-lfs")) {
    fail("this is a Git LFS pointer, not the tokenizer; run `git lfs pull`");
  }
  if (!simdjson::validate_utf8(json)) fail("truncated, corrupt or not saved as UTF-8");
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  const auto error = parser.parse_into_document(document, json.data(), json.size()).get(root);
  if (error != simdjson::SUCCESS)
    fail("truncated or corrupt JSON: ", simdjson::error_message(error));
  return root;
}

void check_model_settings(const Json& model) {
  // Old files name no type, and only BPE has merges.
  const auto type = model.get<std::string_view>("type", model.find("merges") ? "BPE" : "not BPE");
  if (type != "BPE") refuse("the model type ", in_quotes(type));
  if (model.get("dropout", 0.0) != 0) refuse("BPE dropout");
  for (const char* affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    if (!model.get<std::string_view>(affix, "").empty()) refuse("BPE's ", affix);
  }
}

IdsByToken parse_vocabulary(const Json& vocabulary, Bpe& bpe) {
  const auto entries = vocabulary.as<simdjson::dom::object>();
  IdsByToken ids;
  ids.reserve(entries.size());
  for (const auto entry : entries) {
    const uint32_t id = parse_id({entry.value, "vocab"});
    if (id >= bpe.tokens.size()) bpe.tokens.resize(id + 1);
    if (bpe.tokens[id] || !ids.emplace(entry.key, id).second) {
      fail("the vocabulary repeats the token ", in_quotes(entry.key), " or its id");
    }
    bpe.tokens[id] = entry.key;
  }
  bpe.vocabulary_size = ids.size();
  return ids;
}

uint32_t id_of(const IdsByToken& ids, std::string_view token) {
  const auto found = ids.find(token);
  if (found == ids.end()) fail("the token ", in_quotes(token), " is not in the vocabulary");
  return found->second;
}

// Nothing, for the header line of an old merges file.
std::optional<std::pair<std::string_view, std::string_view>> parse_pair(
    simdjson::dom::element merge) {
  std::string_view left;
  std::string_view right;
  if (merge.get(left) == simdjson::SUCCESS) {
    if (left.starts_with("#version")) return std::nullopt;
    const size_t space = left.find(' ');
    if (space != std::string_view::npos && space == left.rfind(' ')) {
      return std::pair(left.substr(0, space), left.substr(space + 1));
    }
  } else if (merge.at(0).get(left) == simdjson::SUCCESS &&
             merge.at(1).get(right) == simdjson::SUCCESS && merge.get_array().size() == 2) {
    return std::pair(left, right);
  }
  fail("a merge is not a pair of tokens");
}

std::vector<Merge> parse_merges(const Json& list, const IdsByToken& ids, const Bpe& bpe) {
  std::vector<Merge> merges;
  std::string joined;
  uint32_t id = 0;
  // Merges mostly come in the order of their results, which saves a third of the cache misses.
  const auto is_joined = [&](size_t guess) {
    return guess < bpe.tokens.size() && bpe.tokens[guess] == joined;
  };
  for (const auto merge : list.as<simdjson::dom::array>()) {
    if (const auto pair = parse_pair(merge)) {
      joined.assign(pair->first).append(pair->second);
      const uint32_t left = id_of(ids, pair->first);
      const uint32_t right = id_of(ids, pair->second);
      if (!is_joined(id)) id = is_joined(id + 1) ? id + 1 : id_of(ids, joined);
      merges.push_back({left, right, id});
    }
  }
  if (merges.size() >= kIdLimit) refuse("a list of ", kIdLimit, " merges or more");
  return merges;
}

// Like `tokenizers`, ignores the ids in the file: a token keeps the id that it has, or takes the
// next.
std::vector<AddedToken> parse_added_tokens(const Json& list, const IdsByToken& ids) {
  std::vector<AddedToken> tokens;
  IdsByToken index_of;
  size_t next_id = ids.size();
  for (const Json& entry : list.items()) {
    const auto content = entry["content"].as<std::string_view>();
    if (content.empty()) continue;
    if (!index_of.emplace(content, tokens.size()).second) {
      fail("the added token ", in_quotes(content), " is listed twice");
    }
    const size_t id = ids.contains(content) ? ids.at(content) : next_id++;
    if (id >= kIdLimit) refuse("an id of ", kIdLimit, " or more");
    const auto flag = [&](std::string_view name) { return entry[name].as<bool>(); };
    tokens.push_back({std::string(content), static_cast<uint32_t>(id), flag("special"),
                      flag("normalized"), flag("single_word"), flag("lstrip"), flag("rstrip"),
                      entry.get("control", false)});
  }
  mark_control_tokens(tokens);
  return tokens;
}

bool is_format_2(const Json& root) {
  const auto version = root.get<std::string_view>("version", "1.0");
  if (version > "2.0") refuse("format ", in_quotes(version), " of tokenizer.json");
  return version == "2.0";
}

bool only_cuts(const PreTokenizer& step) {
  return std::holds_alternative<Split>(step) || std::holds_alternative<Digits>(step);
}

// Format 2.0 keeps what rewrites the text outside the pre-tokenizer.
std::vector<PreTokenizer> parse_splitting(const Json& root) {
  std::vector<PreTokenizer> steps;
  if (const auto part = root.find("pre_tokenizer")) steps = parse_pre_tokenizers(*part);
  if (const auto part = root.find("piece_normalizer")) {
    if (!std::ranges::all_of(steps, only_cuts)) {
      refuse("a piece normalizer beside a Metaspace or ByteLevel pre-tokenizer");
    }
    steps.insert(steps.begin(), parse_piece_normalizer(*part));
  }
  if (root["model"].get("byte_level", false)) steps.emplace_back(ByteLevel{.use_regex = false});
  return steps;
}

}  // namespace

Spec parse_spec(std::string_view json) {
  const auto document = std::make_shared<simdjson::dom::document>();
  const Json root(parse_json(*document, without_byte_order_mark(json)), "tokenizer.json");
  Spec spec;
  spec.is_format_2 = is_format_2(root);
  const Json model = root["model"];
  check_model_settings(model);
  for (const char* setting : {"truncation", "padding"}) {
    if (root.find(setting)) fail(setting, " in tokenizer.json is not supported; set it to null");
  }

  spec.token_storage = document;
  if (const auto part = root.find("normalizer")) spec.normalizers = parse_normalizers(*part);
  spec.pre_tokenizers = parse_splitting(root);
  if (const auto part = root.find("decoder")) spec.decoders = parse_decoders(*part);
  if (const auto part = root.find("post_processor")) parse_post_processor(*part, spec);

  const IdsByToken ids = parse_vocabulary(model["vocab"], spec.bpe);
  spec.bpe.merges = parse_merges(model["merges"], ids, spec.bpe);
  if (const auto token = model.find("unk_token")) spec.bpe.unknown_id = id_of(ids, token->text());
  spec.bpe.fuse_unknown = model.get("fuse_unk", false);
  spec.bpe.byte_fallback = model.get("byte_fallback", false);
  spec.bpe.ignore_merges = model.get("ignore_merges", false);
  if (const auto list = root.find("added_tokens"))
    spec.added_tokens = parse_added_tokens(*list, ids);
  return spec;
}

bool is_byte_level(const Spec& spec) {
  const auto found = std::ranges::find_if(spec.pre_tokenizers, [](const auto& step) {
    return std::holds_alternative<ByteLevel>(step);
  });
  if (found == spec.pre_tokenizers.end()) return false;
  if (found + 1 != spec.pre_tokenizers.end()) refuse("a pre-tokenizer after ByteLevel");
  return true;
}

std::string minify(std::string_view json) {
  json = without_byte_order_mark(json);
  std::string result(json.size() + simdjson::SIMDJSON_PADDING, '\0');
  size_t size = 0;
  if (simdjson::minify(json.data(), json.size(), result.data(), size) != simdjson::SUCCESS) {
    fail("truncated or corrupt JSON");
  }
  result.resize(size);
  return result;
}

}  // namespace otro::model
