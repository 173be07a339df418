#include "format/id_writer.h"

#include "ct/declassify.h"
#include "format/secret_file.h"

namespace otro::format {

void write_json_ids(const File& file, std::span<const uint32_t> ids, uint32_t widest_id) {
  constexpr size_t kIdsAtOnce = 8192;
  if (ids.empty()) return file.write("[]\n");
  const size_t width = std::max<size_t>(2, std::to_string(widest_id).size());
  ct::Bytes text(std::min(ids.size(), kIdsAtOnce) * (width + 1) + 2);
  text[0] = '[';
  for (size_t first = 0; first < ids.size(); first += kIdsAtOnce) {
    const size_t count = std::min(ids.size() - first, kIdsAtOnce);
    size_t size = first == 0 ? 1 : 0;
    ct::run(PrintIds{ct::from_caller(&ids[first]), count, width, &text[size]});
    size += count * (width + 1);
    if (first + count == ids.size()) {
      text[size - 1] = ']';
      text[size++] = '\n';
    }
    write_secret(file, text.data(), size);
  }
}

}  // namespace otro::format
