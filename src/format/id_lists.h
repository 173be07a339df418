#pragma once

#include "format/secret_file.h"
#include "otro/tokenizer.h"

namespace otro::format {

// Holds lists of ids until they are written as json, u32, count or tokens.
class IdLists {
 public:
  IdLists(Tokenizer tokenizer, std::string format, uint32_t pad_id);

  void add(std::vector<uint32_t> given);
  void flush(const File& file);

 private:
  struct Part {
    ct::Bytes bytes;
    size_t used;
  };
  ct::Byte* extend(size_t size);

  Tokenizer tokenizer_;
  std::string format_;
  uint32_t widest_id_;
  std::vector<Part> parts_;
};

}  // namespace otro::format
