#include "format/code_points.h"

#include "ct/compact.h"
#include "ct/declassify.h"
#include "text/cells.h"
#include "text/utf8.h"

namespace otro::format {

ct::Bytes to_utf8(const void* characters, size_t count, size_t width) {
  text::Cells cells(count);
  ct::run(WidenCharacters{characters, count, width, cells.data()});
  ct::Bytes bytes(ct::declassify(ct::sum(text::utf8_widths(cells)), ct::Reason::kPythonString));
  text::encode_utf8(cells, bytes.size());
  text::to_bytes(cells, bytes.data());
  return bytes;
}

CodePoints::CodePoints(std::string_view utf8)
    : characters_(text::decode_utf8(
          text::from_bytes(ct::from_caller(utf8.data()), utf8.size(), UINT32_MAX))) {
  characters_.resize(ct::declassify(ct::compact(characters_), ct::Reason::kPythonString));
  ct::Word bound;
  ct::run(FindBound{characters_.data(), count(), &bound});
  bound_ = ct::declassify(bound, ct::Reason::kPythonString);
}

void CodePoints::write(void* characters, size_t width) const {
  ct::run(NarrowCharacters{characters_.data(), count(), width, characters});
}

}  // namespace otro::format
