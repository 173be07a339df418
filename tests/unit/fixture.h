#pragma once

#include <string>

#include "base/file.h"
#include "otro/session.h"

namespace otro {

inline std::string project_file(const std::string& path) {
  const Array<char> bytes = File::open(OTRO_SOURCE_DIR "/" + path).map();
  return {bytes.begin(), bytes.end()};
}

inline Tokenizer built_in() {
  return Tokenizer::from_bytes(project_file("src/cli/builtin_tokenizer.json"));
}

}  // namespace otro
