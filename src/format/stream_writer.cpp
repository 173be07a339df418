#include "format/stream_writer.h"

#include "ct/declassify.h"
#include "format/secret_file.h"

namespace otro::format {
namespace {

struct FramesHeader {
  char magic[8] = {'O', 'T', 'R', 'O', 'F', 'R', 'M', 'S'};
  uint32_t version = 1;
  uint32_t payload_bytes = 0;
};

}  // namespace

StreamWriter::StreamWriter(const File& file, DecodeStream stream, bool as_frames)
    : file_(file),
      stream_(std::move(stream)),
      as_frames_(as_frames),
      frame_(1 + divide_up(stream_.frame_size(), sizeof(ct::Word))) {}

std::span<char> StreamWriter::payload() {
  return {reinterpret_cast<char*>(&frame_[1]), stream_.frame_size()};
}

void StreamWriter::push(const ct::Words& ids) {
  for (size_t i = 0; i < ids.size(); ++i)
    write_frame(stream_.push(ct::to_caller(ids[i]), payload()));
}

void StreamWriter::finish() { write_frame(stream_.finish(payload())); }

void StreamWriter::write_frame(size_t length) {
  frame_[0] = static_cast<uint32_t>(length);
  if (!as_frames_) {
    return write_secret(file_, &frame_[1], ct::declassify(frame_[0], ct::Reason::kOutputSize));
  }
  if (!std::exchange(has_header_, true)) {
    const FramesHeader header{.payload_bytes = static_cast<uint32_t>(stream_.frame_size())};
    file_.write(&header, sizeof header);
  }
  write_secret(file_, frame_.data(), sizeof(ct::Word) + stream_.frame_size());
}

}  // namespace otro::format
