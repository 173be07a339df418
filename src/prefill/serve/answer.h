#pragma once

#include "ct/buffer.h"
#include "otro/tokenizer.h"

namespace otro::prefill {

// Text that is decoded as its ids come, and joined at the end. Only its total size is public.
class Answer {
 public:
  explicit Answer(DecodeStream stream) : stream_(std::move(stream)) {}

  void push(ct::Word id);
  ct::Bytes finish();

 private:
  std::span<char> frame();
  void keep_frame(size_t length);

  DecodeStream stream_;
  ct::Bytes frame_{stream_.frame_size()};
  ct::Words cells_{0};  // A cell for each byte of each frame. The unused ones are holes.
  size_t used_ = 0;
};

struct FrameToCells {
  const ct::Byte* frame;
  size_t size;
  const ct::Word* length;
  ct::Word* cells;
  OTRO_DECLARE_KERNEL;
};

struct CellsToText {
  const ct::Word* cells;
  size_t size;
  ct::Byte* text;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::prefill
