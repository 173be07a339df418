// What `transformers` reads beside tokenizer.json.
#pragma once

#include <functional>

#include "model/spec.h"

namespace otro::model {

// The contents of one of a model's files, or nothing if it has none by that name.
using ReadFile = std::function<std::optional<std::string>(const std::string& name)>;

// One line of JSON: tokenizer_config.json without its list of added tokens, and with special tokens
// as strings, chat_template.jinja as "chat_template" and, where they matter, config.json's type of
// model and ids of BOS and EOS.
std::string read_config(const ReadFile& read);

// Whether `transformers` 5 replaces this tokenizer's normalizer and pre-tokenizer.
bool is_rewritten(std::string_view config);
void rewrite_as_transformers(std::string_view config, bool is_byte_level, Spec& spec);

}  // namespace otro::model
