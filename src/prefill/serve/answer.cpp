#include "prefill/serve/answer.h"

#include "ct/compact.h"
#include "ct/declassify.h"

namespace otro::prefill {

std::span<char> Answer::frame() { return {reinterpret_cast<char*>(frame_.data()), frame_.size()}; }

void Answer::push(ct::Word id) { keep_frame(stream_.push(ct::to_caller(id), frame())); }

void Answer::keep_frame(size_t length) {
  const ct::Word secret_length = static_cast<uint32_t>(length);
  const size_t first = std::exchange(used_, used_ + frame_.size());
  if (used_ > cells_.size()) cells_.resize(2 * used_);
  ct::run(FrameToCells{frame_.data(), frame_.size(), &secret_length, &cells_[first]});
}

ct::Bytes Answer::finish() {
  keep_frame(stream_.finish(frame()));
  cells_.resize(std::exchange(used_, 0));
  ct::Bytes text(ct::declassify(ct::compact(cells_), ct::Reason::kOutputSize));
  ct::run(CellsToText{cells_.data(), text.size(), text.data()});
  cells_.resize(0);
  return text;
}

}  // namespace otro::prefill
