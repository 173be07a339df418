#include <unordered_map>

#include "python/tokenizer.h"

namespace otro::python {

struct PyTokenizer::Names {
  Vocabulary vocabulary;
  std::unordered_map<std::string_view, uint32_t> ids = {};
};

const PyTokenizer::Names& PyTokenizer::names() {
  if (cached_names) return *cached_names;
  const auto made = std::make_shared<Names>(Names{tokenizer.vocabulary()});
  made->ids.reserve(made->vocabulary.names.size());
  for (uint32_t id = 0; const auto& name : made->vocabulary.names) {
    if (name) made->ids.emplace(*name, id);
    ++id;
  }
  return *(cached_names = made);
}

void bind_vocabulary(TokenizerClass& type) {
  constexpr const char* kWarning = "An ordinary look-up: not for secrets.";
  using Table = nb::typed<nb::dict, nb::str, int>;
  type.def(
          "token_to_id",
          [](PyTokenizer& self, const std::string& token) -> std::optional<uint32_t> {
            const auto& ids = self.names().ids;
            const auto found = ids.find(token);
            return found == ids.end() ? std::nullopt : std::optional(found->second);
          },
          "token"_a, kWarning)
      .def(
          "id_to_token",
          [](PyTokenizer& self, size_t id) {
            const auto& names = self.names().vocabulary.names;
            return id < names.size() ? names[id] : std::nullopt;
          },
          "id"_a, kWarning)
      .def(
          "get_vocab",
          [](PyTokenizer& self, bool with_added_tokens) {
            const Vocabulary& vocabulary = self.names().vocabulary;
            Table table;
            for (size_t id = 0; id < vocabulary.names.size(); ++id) {
              if (!with_added_tokens && table.size() == vocabulary.size_without_added) break;
              if (const auto& name = vocabulary.names[id]) table[nb::cast(*name)] = id;
            }
            return table;
          },
          "with_added_tokens"_a = true)
      .def(
          "get_vocab_size",
          [](PyTokenizer& self, bool with_added_tokens) {
            const auto& [vocabulary, ids] = self.names();
            return with_added_tokens ? ids.size() : vocabulary.size_without_added;
          },
          "with_added_tokens"_a = true)
      .def(
          "get_added_vocab",
          [](PyTokenizer& self, bool only_control) {
            const Vocabulary& vocabulary = self.names().vocabulary;
            Table table;
            for (const AddedToken& token : vocabulary.added) {
              if (token.control || !only_control)
                table[nb::cast(vocabulary.names[token.id])] = token.id;
            }
            return table;
          },
          nb::kw_only(), "only_control"_a = false,
          "The added tokens, or only those that untrusted text cannot give.")
      .def(
          "num_special_tokens_to_add",
          [](const PyTokenizer& self, bool is_pair) {
            if (is_pair) throw nb::value_error("otro does not encode pairs");
            const TokenizerInfo info = self.tokenizer.info();
            return info.prefix_ids.size() + info.suffix_ids.size();
          },
          "is_pair"_a = false);
}

}  // namespace otro::python
