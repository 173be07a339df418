// Parses the parts of a tokenizer.json around the model. Sequences come out flat.
#pragma once

#include "model/json.h"
#include "model/spec.h"

namespace otro::model {

std::vector<Normalizer> parse_normalizers(const Json& json);
PreTokenizer parse_piece_normalizer(const Json& json);
std::vector<PreTokenizer> parse_pre_tokenizers(const Json& json);
std::vector<Decoder> parse_decoders(const Json& json);
// Fills in the prefix and suffix ids.
void parse_post_processor(const Json& json, Spec& spec);
uint32_t parse_id(const Json& json);

}  // namespace otro::model
