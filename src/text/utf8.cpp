#include "text/utf8.h"

#include "ct/compact.h"
#include "ct/declassify.h"
#include "otro/error.h"

namespace otro::text {

Cells decode_utf8(const Cells& bytes) {
  Cells characters(bytes.size());
  ct::run(DecodeUtf8{bytes.data(), bytes.size(), characters.data()});
  return characters;
}

std::optional<size_t> first_fault(const Cells& cells) {
  ct::Word position;
  ct::run(FindFirstFault{cells.data(), cells.size(), &position});
  const uint32_t first = ct::declassify(position, ct::Reason::kFirstFault);
  return first == kNoFault ? std::nullopt : std::optional(first);
}

void require_utf8(const Cells& bytes) {
  if (const auto offset = first_fault(decode_utf8(bytes))) {
    throw InputError("invalid UTF-8", *offset, "text must be saved as UTF-8");
  }
}

ct::Words utf8_widths(const Cells& characters) {
  ct::Words widths(characters.size());
  ct::run(MeasureUtf8{characters.data(), characters.size(), widths.data()});
  return widths;
}

void encode_utf8(Cells& characters, size_t capacity) {
  characters.resize(capacity);
  ct::spread(characters, utf8_widths(characters), capacity);
  ct::run(EncodeUtf8{characters.data(), capacity});
}

}  // namespace otro::text
