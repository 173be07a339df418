#pragma once

#include "base/file.h"
#include "ct/buffer.h"
#include "otro/tokenizer.h"

namespace otro::format {

// Writes a DecodeStream as it goes: as frames (see the man page), or as text, which shows the host
// the length of every token.
class StreamWriter {
 public:
  StreamWriter(const File& file, DecodeStream stream, bool as_frames);

  void push(const ct::Words& ids);
  void finish();

 private:
  std::span<char> payload();
  void write_frame(size_t length);

  const File& file_;
  DecodeStream stream_;
  bool as_frames_;
  bool has_header_ = false;
  ct::Words frame_;  // The length, then the payload.
};

}  // namespace otro::format
