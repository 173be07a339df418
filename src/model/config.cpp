#include "model/config.h"

#include <simdjson.h>

#include <map>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::model {
namespace {

// Values stay as JSON text, because simdjson cannot parse a common model_max_length, 10^30.
using Members = std::map<std::string, std::string>;

Members members_of(std::string_view object) try {
  const simdjson::padded_string padded(minify(object));
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document = parser.iterate(padded);
  Members members;
  for (auto field : document.get_object()) {
    const std::string key(field.unescaped_key().value());
    members[key] = simdjson::to_json_string(field.value()).value();
  }
  return members;
} catch (const simdjson::simdjson_error&) {
  fail("not a JSON object saved as UTF-8");
}

Members members_in(const ReadFile& read, const std::string& name) {
  return naming(name, [&] { return members_of(read(name).value_or("{}")); });
}

bool has_class(Members& config, std::string_view name) {
  const std::string& value = config["tokenizer_class"];
  return value == in_quotes(name) || value == in_quotes(join(name, "Fast"));
}

bool has_rewriting_class(Members config) {
  return has_class(config, "LlamaTokenizer") || has_class(config, "GPT2Tokenizer");
}

}  // namespace

std::string read_config(const ReadFile& read) {
  Members config = members_in(read, "tokenizer_config.json");
  if (config.erase("added_tokens_decoder") == 0) {  // An older file, which may leave tokens out.
    config.merge(members_in(read, "special_tokens_map.json"));
  }
  naming("chat_template.jinja", [&] {
    if (const auto source = read("chat_template.jinja")) {
      if (!simdjson::validate_utf8(*source)) fail("it must be saved as UTF-8");
      config["chat_template"] = in_quotes(without_byte_order_mark(*source));
    }
  });
  if (has_rewriting_class(config) || !config.contains("eos_token")) {
    Members model = members_in(read, "config.json");
    for (const char* key : {"model_type", "bos_token_id", "eos_token_id"}) config[key] = model[key];
  }

  std::string json;
  for (auto [key, value] : config) {
    if (key.ends_with("_token") && value.starts_with('{')) value = members_of(value)["content"];
    if (!value.empty()) json += join(json.empty() ? "" : ",", in_quotes(key), ":", value);
  }
  return "{" + json + "}";
}

// Other types of model either keep the file as it is or have a class that agrees with it.
bool is_rewritten(std::string_view config) {
  Members members = members_of(config);
  const std::string& type = members["model_type"];
  return has_rewriting_class(members) &&
         (type.empty() || type == R"("llama")" || type == R"("gpt2")" || type == R"("starcoder2")");
}

void rewrite_as_transformers(std::string_view config, bool is_byte_level, Spec& spec) {
  Members members = members_of(config);
  const std::string& prefix_space = members["add_prefix_space"];
  if (is_byte_level != has_class(members, "GPT2Tokenizer")) return;
  spec.normalizers.clear();
  if (is_byte_level) {
    spec.pre_tokenizers = {ByteLevel{.add_prefix_space = prefix_space == "true"}};
    return;
  }
  auto scheme = members["legacy"] == "true" ? PrependScheme::kAlways : PrependScheme::kFirst;
  if (prefix_space == "false") scheme = PrependScheme::kNever;
  spec.pre_tokenizers = {Metaspace{std::string(kSpaceMarker), scheme, /*split=*/false}};
}

}  // namespace otro::model
