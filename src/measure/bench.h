#pragma once

#include <string>

#include "otro/tokenizer.h"

namespace otro::measure {

// The cost of each ORAM by itself, with default settings and with the paper's.
std::string bench_orams(const Tokenizer& tokenizer);

// Every engine, on one text, by stage.
std::string bench_engines(const Tokenizer& tokenizer, std::string_view text);

}  // namespace otro::measure
