#include "tokenizer/compiled.h"

#include "base/public_text.h"
#include "base/sha256.h"
#include "model/config.h"
#include "text/pipeline_builder.h"

namespace otro {
namespace {

template <class ContentOf>
decode::TokenNames names_of(const model::Spec& spec, ContentOf added_content) {
  decode::TokenNames names = spec.bpe.tokens;
  for (size_t i = 0; i < spec.added_tokens.size(); ++i) {
    const size_t id = spec.added_tokens[i].id;
    names.resize(std::max(names.size(), id + 1));
    names[id] = added_content(i);
  }
  return names;
}

std::string describe_atoms(const model::Bpe& bpe, const model::Vocabulary& vocabulary) {
  std::string atoms = vocabulary.byte_level ? "bytes" : "characters";
  if (vocabulary.byte_fallback) atoms += ", with byte fallback";
  if (vocabulary.has_unknown_atoms()) {
    atoms += bpe.unknown_id == model::kNoId ? ", unknown ones dropped" : ", with an unknown token";
  }
  return atoms;
}

Array<char> list_control_tokens(const model::Spec& spec) {
  std::string list = "[";
  for (const model::AddedToken& token : spec.added_tokens) {
    if (token.control) list += (list.size() > 1 ? "," : "") + in_quotes(token.content);
  }
  list += ']';
  return Array(std::vector(list.begin(), list.end()));
}

}  // namespace

std::shared_ptr<Compiled> Compiled::from_json(Array<char> json) {
  const model::Spec spec = model::parse_spec({json.data(), json.size()});
  const model::Vocabulary vocabulary(spec);
  text::BuiltPipeline built = text::build_pipeline(spec, vocabulary);
  const auto names =
      names_of(spec, [&](size_t i) -> std::string_view { return built.added_contents[i]; });

  auto compiled = std::make_shared<Compiled>();
  compiled->json_sha256 = sha256({json.data(), json.size()});
  compiled->json = std::move(json);
  compiled->id_count = static_cast<uint32_t>(names.size());
  compiled->merge_count = static_cast<uint32_t>(spec.bpe.merges.size());
  compiled->added_count = static_cast<uint32_t>(spec.added_tokens.size());
  compiled->atoms = describe_atoms(spec.bpe, vocabulary);
  compiled->prefix_ids = spec.prefix_ids;
  compiled->suffix_ids = spec.suffix_ids;
  compiled->pipeline = std::move(built.pipeline);
  compiled->decoder = decode::Decoder(decode::find_rules(spec, names));
  compiled->scan = scan::Engine(vocabulary);
  compiled->merge = merge::Engine(spec.bpe, vocabulary);
  compiled->control_tokens = list_control_tokens(spec);
  return compiled;
}

oram::PlainTable& Compiled::plain_table() const {
  return plain_table_.get([this] { return oram::PlainTable(merge.entries()); });
}

const oram::HashedEntries& Compiled::hashed_entries() const {
  return hashed_entries_.get([this] { return oram::HashedEntries(merge.entries()); });
}

const oram::Blocks& Compiled::token_blocks() const {
  return token_blocks_.get([this] { return decoder.texts().blocks(); });
}

const decode::Decoder& Compiled::name_decoder() const {
  return name_decoder_.get([this] {
    const model::Spec spec = model::parse_spec({json.data(), json.size()});
    decode::Rules rules;
    for (const auto& name : names_of(
             spec, [&](size_t i) -> std::string_view { return spec.added_tokens[i].content; })) {
      auto& token = rules.tokens.emplace_back();
      if (name) token = decode::TokenBytes{in_quotes(*name) + ','};
    }
    return decode::Decoder(rules);
  });
}

const text::Pipeline& Compiled::transformers_pipeline() const {
  const auto& rewritten = transformers_pipeline_.get([this]() -> std::optional<text::Pipeline> {
    if (!model::is_rewritten(config())) return std::nullopt;
    model::Spec spec = model::parse_spec({json.data(), json.size()});
    const model::Vocabulary vocabulary(spec);
    if (!vocabulary.byte_level && !vocabulary.space_is_marker) return std::nullopt;
    model::rewrite_as_transformers(config(), vocabulary.byte_level, spec);
    return text::build_pipeline(spec, vocabulary).pipeline;
  });
  return rewritten ? *rewritten : pipeline;
}

chat::Planner& Compiled::planner() const {
  return planner_.get([this] {
    return chat::Planner(python, config(), {control_tokens.data(), control_tokens.size()});
  });
}

Vocabulary Tokenizer::vocabulary() const {
  const model::Spec spec = model::parse_spec({compiled_->json.data(), compiled_->json.size()});
  const auto names =
      names_of(spec, [&](size_t i) -> std::string_view { return spec.added_tokens[i].content; });
  Vocabulary result{{names.begin(), names.end()}, {}, spec.bpe.vocabulary_size};
  for (const model::AddedToken& token : spec.added_tokens) {
    result.added.push_back({token.id, token.special, token.control});
  }
  return result;
}

}  // namespace otro
