#pragma once

#include "ct/buffer.h"

namespace otro::lookup {

// Equal-sized arrays of bytes, one after the other.
struct Planes {
  OTRO_INLINE ct::Byte* operator[](size_t plane) const { return first + plane * stride; }
  Planes from(ptrdiff_t position) const { return {first + position, stride}; }
  Planes after(size_t planes) const { return {first + planes * stride, stride}; }

  ct::Byte* first;
  size_t stride;
};

class PlaneBuffer {
 public:
  // The extra vector keeps the planes from sharing cache sets.
  PlaneBuffer(size_t planes, size_t positions)
      : stride_(round_up(positions, ct::kVectorBytes) + ct::kVectorBytes),
        bytes_(planes * stride_) {}

  Planes planes() { return {bytes_.data(), stride_}; }
  void clear() { ct::wipe(bytes_.data(), bytes_.size()); }

 private:
  size_t stride_;
  ct::Bytes bytes_;
};

// A text cut into pieces, which no pattern may span.
struct PieceText {
  explicit PieceText(size_t size) : bytes(size), reach(size), whole(size) {}

  ct::Bytes bytes;
  ct::Bytes reach;  // Bytes of the piece up to and including this one, at most 255.
  ct::Bytes whole;  // `reach` at the last byte of a piece, and zero elsewhere.
};

}  // namespace otro::lookup
