#include "text/pipeline_builder.h"

#include "base/fail.h"
#include "base/public_text.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "text/cells.h"

namespace otro::text {
namespace {

using model::kSpaceMarker;
using model::SplitBehavior;

constexpr std::string_view kByteLevelRegex =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr size_t kMaxGrowth = 48;

std::string run_on_public_text(const Pipeline& pipeline, std::string_view text) {
  Cells cells =
      from_bytes(ct::from_caller(text.data()), text.size(), static_cast<uint32_t>(text.size()));
  pipeline.apply(cells, {});
  cells.resize(ct::declassify(ct::compact(cells), ct::Reason::kPublicText));
  std::string result(cells.size(), '\0');
  to_bytes(cells, ct::from_caller(result.data()));
  ct::declassify(result.data(), result.size(), ct::Reason::kPublicText);
  return result;
}

// Turns components into stages, keeping track of what the stages so far have done to the text.
class Builder {
 public:
  Builder(bool may_use_marker, Nfc::Edition unicode)
      : may_use_marker_(may_use_marker), unicode_(unicode) {}

  void add(const model::Nfc& /*nfc*/) {
    grow(3);
    spare_per_piece_ = 0;
    has_nfc_ = true;
    pipeline.stages.emplace_back(Nfc::build(unicode_));
  }

  void add(const model::Prepend& prepend) {
    if (!prepend.text.empty()) add_prefixer({.text = prepend.text});
  }

  void add(const model::Replace& replace) {
    if (may_use_marker_ && replace.pattern.text == " " && replace.content == kSpaceMarker) {
      if (!std::exchange(space_is_marker, true)) pipeline.stages.emplace_back(MarkerContractor());
      return;
    }
    const std::string content = inserted(replace.content);
    const size_t shortest = replace.pattern.is_regex ? 1 : inserted_size(replace.pattern.text);
    const size_t growth = std::max<size_t>(1, divide_up(content.size(), shortest));
    grow(growth);
    spare_per_piece_ = 0;
    pipeline.stages.emplace_back(Replacer{Matcher(parse_pattern(replace.pattern), space_is_marker),
                                          content, static_cast<uint8_t>(growth)});
  }

  void add(const model::Split& split) {
    add_splitter(parse_pattern(split.pattern), split.behavior, split.invert);
  }

  void add(const model::Digits& digits) {
    add_splitter(regex::Node::character(CharacterSet::named("numeric")),
                 digits.individual ? SplitBehavior::kIsolated : SplitBehavior::kContiguous);
  }

  void add(const model::Metaspace& metaspace) {
    const bool first_only = metaspace.prepend_scheme == model::PrependScheme::kFirst;
    // It goes by offsets in the original text, which the cells do not keep.
    if (first_only && (start_has_moved || (has_nfc_ && has_split_))) {
      refuse("Metaspace's prepend_scheme \"first\", after steps that move the start of the text,");
    }
    add(model::Replace{{" "}, metaspace.replacement});
    if (metaspace.prepend_scheme != model::PrependScheme::kNever) {
      add_prefixer({metaspace.replacement, first_only, /*unless_present=*/true});
    }
    if (metaspace.split) {
      add_splitter(regex::literal(metaspace.replacement), SplitBehavior::kMergedWithNext);
    }
  }

  void add(const model::PrefixSpace& /*space*/) {
    add_prefixer({.text = " ", .unless_present = true});
  }

  void add(const model::ByteLevel& byte_level) {
    if (byte_level.add_prefix_space) add(model::PrefixSpace{});
    if (byte_level.use_regex) add_splitter(regex::parse(kByteLevelRegex), SplitBehavior::kIsolated);
  }

  template <class... Components>
  void add_all(const std::vector<std::variant<Components...>>& components) {
    for (const auto& component : components) {
      std::visit([this](const auto& held) { this->add(held); }, component);
    }
  }

  // Each piece after one of these tokens has the holes that the token leaves.
  void count_holes_of(std::span<const model::AddedToken> tokens) {
    for (const auto& token : tokens) {
      spare_per_piece_ = std::min(spare_per_piece_, token.content.size() - 1);
    }
  }

  Pipeline pipeline;
  bool space_is_marker = false;
  bool start_has_moved = false;

 private:
  size_t inserted_size(std::string_view text) const {
    return space_is_marker ? replace_all(text, kSpaceMarker, " ").size() : text.size();
  }

  std::string inserted(const std::string& text) const {
    if (inserted_size(text) > kMaxInsertedBytes)
      refuse("inserting over ", kMaxInsertedBytes, " bytes");
    return space_is_marker ? replace_all(text, kSpaceMarker, " ") : text;
  }

  void grow(size_t factor) {
    growth_ *= factor;
    if (growth_ > kMaxGrowth)
      refuse("a chain of steps that can grow a text over ", kMaxGrowth, "-fold");
  }

  void add_prefixer(Prefixer prefixer) {
    prefixer.text = inserted(prefixer.text);
    prefixer.needs_room_once = prefixer.text.size() <= spare_per_piece_;
    if (!prefixer.needs_room_once && !prefixer.first_piece_only) grow(1 + prefixer.text.size());
    spare_per_piece_ = 0;
    start_has_moved = true;
    pipeline.stages.emplace_back(std::move(prefixer));
  }

  void add_splitter(const regex::Node& pattern, SplitBehavior behavior, bool invert = false) {
    Splitter splitter{Matcher(pattern, space_is_marker), behavior, invert};
    const bool removes = behavior == SplitBehavior::kRemoved;
    if (!splitter.matcher.can_match() && !(removes && invert)) return;
    spare_per_piece_ = 0;
    has_split_ = true;
    start_has_moved |= removes;
    pipeline.stages.emplace_back(std::move(splitter));
  }

  bool may_use_marker_;
  Nfc::Edition unicode_;
  bool has_nfc_ = false;
  bool has_split_ = false;
  size_t growth_ = 1;
  size_t spare_per_piece_ = SIZE_MAX;
};

// Prepending the marker and replacing spaces by it commute, and this way round inserts one byte.
std::vector<model::Normalizer> replacing_first(std::vector<model::Normalizer> steps) {
  for (size_t i = 0; i + 1 < steps.size(); ++i) {
    const auto* prepend = std::get_if<model::Prepend>(&steps[i]);
    const auto* replace = std::get_if<model::Replace>(&steps[i + 1]);
    if (prepend != nullptr && replace != nullptr && prepend->text == kSpaceMarker &&
        replace->pattern.text == " " && replace->content == kSpaceMarker) {
      std::swap(steps[i], steps[i + 1]);
    }
  }
  return steps;
}

std::vector<model::AddedToken> tokens_with(const model::Spec& spec, bool normalized) {
  std::vector<model::AddedToken> tokens = spec.added_tokens;
  std::erase_if(tokens, [&](const auto& token) { return token.normalized != normalized; });
  return tokens;
}

}  // namespace

BuiltPipeline build_pipeline(const model::Spec& spec, const model::Vocabulary& vocabulary) {
  Builder builder(vocabulary.space_is_marker,
                  spec.is_format_2 ? Nfc::Edition::kUnicode17 : Nfc::Edition::kUnicode9);
  const auto raw_tokens = tokens_with(spec, false);
  builder.count_holes_of(raw_tokens);
  builder.add_all(replacing_first(spec.normalizers));
  std::vector<Stage>& stages = builder.pipeline.stages;
  builder.start_has_moved |= std::ranges::any_of(
      stages, [](const Stage& stage) { return std::holds_alternative<Replacer>(stage); });

  std::vector<std::string> contents;
  std::vector<model::AddedToken> normalized_tokens;
  for (model::AddedToken token : spec.added_tokens) {
    if (token.normalized) {
      token.content = run_on_public_text(builder.pipeline, token.content);
      normalized_tokens.push_back(token);
    }
    const bool has_markers = token.normalized && builder.space_is_marker;
    contents.push_back(has_markers ? replace_all(token.content, " ", kSpaceMarker) : token.content);
  }
  if (!normalized_tokens.empty()) {
    stages.emplace_back(AddedTokens(normalized_tokens, builder.space_is_marker, spec.is_format_2));
    builder.count_holes_of(normalized_tokens);
  }
  if (!raw_tokens.empty())
    stages.emplace(stages.begin(), AddedTokens(raw_tokens, false, spec.is_format_2));

  builder.add_all(spec.pre_tokenizers);
  if (vocabulary.has_unknown_atoms()) stages.emplace_back(UnknownAtoms(spec.bpe, vocabulary));
  return {std::move(builder.pipeline), std::move(contents)};
}

}  // namespace otro::text
