#include "model/components.h"

#include <algorithm>
#include <array>

namespace otro::model {
namespace {

constexpr size_t kMaxComponents = 32;

void flatten_into(std::vector<Json>& parts, const Json& json, std::string_view list_key) {
  if (json["type"].text() == "Sequence") {
    for (const Json& part : json[list_key].items()) flatten_into(parts, part, list_key);
  } else {
    parts.push_back(json);
  }
  if (parts.size() > kMaxComponents) refuse("a Sequence of over ", kMaxComponents, " ", list_key);
}

template <class Parse>
auto parse_each(const Json& json, std::string_view list_key, Parse parse) {
  std::vector<Json> parts;
  flatten_into(parts, json, list_key);
  std::vector<decltype(parse("", json))> parsed;
  parsed.reserve(parts.size());
  for (const Json& part : parts) parsed.push_back(parse(part["type"].text(), part));
  return parsed;
}

// `names` are in the order of the enumeration.
template <class Enum>
Enum parse_enum(std::string_view name, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) refuse("the setting ", in_quotes(name));
  return static_cast<Enum>(found - names.begin());
}

SearchPattern parse_regex(const Json& json) {
  if (json.is<std::string_view>()) return {json.text(), true};
  const auto syntax = parse_enum<size_t>(json["syntax"].text(), {"oniguruma", "fancy_regex"});
  return {json["pattern"].text(), true,
          syntax == 0 ? RegexSyntax::kLikeOniguruma : RegexSyntax::kFancyRegex};
}

SearchPattern parse_pattern(const Json& json) {
  const auto regex = json.find("Regex");
  SearchPattern pattern = regex ? parse_regex(*regex) : SearchPattern{json["String"].text()};
  if (pattern.text.empty()) refuse("an empty pattern");
  return pattern;
}

Replace parse_replace(const Json& json) {
  return {parse_pattern(json["pattern"]), json["content"].text()};
}

Metaspace parse_metaspace(const Json& json, std::string_view scheme_key = "prepend_scheme") {
  const std::string replacement = json["replacement"].text();
  if (to_code_points(replacement).size() != 1) fail("Metaspace's replacement is not one character");
  const std::string_view usual = json.get("add_prefix_space", true) ? "always" : "never";
  return {replacement,
          parse_enum<PrependScheme>(json.get(scheme_key, usual), {"always", "first", "never"}),
          json.get("split", true)};
}

Normalizer parse_normalizer(const std::string& type, const Json& json) {
  if (type == "NFC") return Nfc{};
  if (type == "Prepend") return Prepend{json["prepend"].text()};
  if (type == "Replace") return parse_replace(json);
  refuse("the normalizer ", in_quotes(type));
}

PreTokenizer parse_pre_tokenizer(const std::string& type, const Json& json) {
  if (type == "Digits") return Digits{json.get("individual_digits", false)};
  if (type == "Metaspace") return parse_metaspace(json);
  if (type == "ByteLevel") {
    return ByteLevel{json["add_prefix_space"].as<bool>(), json.get("use_regex", true)};
  }
  if (type != "Split") refuse("the pre-tokenizer ", in_quotes(type));
  const auto behavior = parse_enum<SplitBehavior>(
      json.get<std::string_view>("behavior", "Isolated"),
      {"Isolated", "Removed", "Contiguous", "MergedWithPrevious", "MergedWithNext"});
  return Split{parse_pattern(json["pattern"]), behavior, json.get("invert", false)};
}

Decoder parse_decoder(const std::string& type, const Json& json) {
  if (type == "Replace") return parse_replace(json);
  if (type == "Metaspace") return parse_metaspace(json);
  if (type == "ByteLevel") return ByteLevel{};
  if (type == "ByteFallback") return ByteFallback{};
  if (type == "Fuse") return Fuse{};
  if (type != "Strip") refuse("the decoder ", in_quotes(type));
  return Strip{json["content"].text(), json["start"].as<uint64_t>(), json["stop"].as<uint64_t>()};
}

// The ids before and after the text.
using Wrapping = std::array<std::vector<uint32_t>, 2>;

Wrapping parse_template(const Json& json) {
  Wrapping sides;
  size_t texts = 0;
  const auto add_ids = [&](const Json& ids) {
    for (const Json& id : ids.items()) sides[texts > 0 ? 1 : 0].push_back(parse_id(id));
  };
  for (const Json& piece : json["single"].items()) {
    if (const auto ids = piece.find("ids")) {
      add_ids(*ids);
    } else if (const auto special = piece.find("SpecialToken")) {
      add_ids(json["special_tokens"][(*special)["id"].as<std::string_view>()]["ids"]);
    } else {
      const Json name = piece.find("seq") ? piece["seq"] : piece["Sequence"]["id"];
      texts += name.text() == "A" ? 1 : 2;
    }
  }
  if (texts != 1) refuse("a template that does not hold the text exactly once");
  return sides;
}

std::optional<Wrapping> parse_wrapping(const std::string& type, const Json& json) {
  if (type == "ByteLevel") return std::nullopt;  // It only trims offsets.
  if (type != "TemplateProcessing") refuse("the post-processor ", in_quotes(type));
  return parse_template(json);
}

}  // namespace

uint32_t parse_id(const Json& json) {
  const auto id = json.as<uint64_t>();
  if (id >= kIdLimit) refuse("an id of ", kIdLimit, " or more");
  return static_cast<uint32_t>(id);
}

std::vector<Normalizer> parse_normalizers(const Json& json) {
  return parse_each(json, "normalizers", parse_normalizer);
}

PreTokenizer parse_piece_normalizer(const Json& json) {
  const std::string type = json["type"].text();
  if (type == "PrefixSpace") return PrefixSpace{};
  if (type != "Metaspace") refuse("the piece normalizer ", in_quotes(type));
  if (const std::string match = json["whitespace_match"].text(); match != "only_space") {
    refuse("Metaspace's whitespace_match ", in_quotes(match));
  }
  Metaspace metaspace = parse_metaspace(json, "prepend");
  metaspace.split = false;
  return metaspace;
}

std::vector<PreTokenizer> parse_pre_tokenizers(const Json& json) {
  return parse_each(json, "pretokenizers", parse_pre_tokenizer);
}

std::vector<Decoder> parse_decoders(const Json& json) {
  return parse_each(json, "decoders", parse_decoder);
}

void parse_post_processor(const Json& json, Spec& spec) {
  size_t templates = 0;
  for (const auto& sides : parse_each(json, "processors", parse_wrapping)) {
    if (!sides) continue;
    if (++templates > 1) refuse("more than one TemplateProcessing");
    spec.prefix_ids = (*sides)[0];
    spec.suffix_ids = (*sides)[1];
  }
}

}  // namespace otro::model
