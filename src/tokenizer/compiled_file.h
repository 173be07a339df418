// The .otro file. docs/tokenizers.md has its layout.
#pragma once

#include "tokenizer/compiled.h"

namespace otro {

bool is_compiled_file(std::string_view bytes);
std::string write_compiled_file(const Compiled& compiled);
// The tables stay where they are in `file`.
std::shared_ptr<Compiled> read_compiled_file(const Array<char>& file);

}  // namespace otro
