#include "format/id_writer.h"

#include <string>

#include "ct/declassify.h"
#include "format/secret_file.h"

namespace otro::format {
namespace {

size_t width_for(uint32_t widest_id) {
  return std::max<size_t>(2, std::to_string(widest_id).size());
}

}  // namespace

size_t json_ids_size(size_t count, uint32_t widest_id) {
  return std::max<size_t>(count * (width_for(widest_id) + 1), 1) + 2;
}

void print_json_ids(std::span<const uint32_t> ids, uint32_t widest_id, ct::Byte* text) {
  const size_t size = json_ids_size(ids.size(), widest_id);
  text[0] = '[';
  ct::run(PrintIds{ct::from_caller(ids.data()), ids.size(), width_for(widest_id), text + 1});
  text[size - 2] = ']';
  text[size - 1] = '\n';
}

void write_json_ids(const File& file, std::span<const uint32_t> ids, uint32_t widest_id) {
  ct::Bytes text(json_ids_size(ids.size(), widest_id));
  print_json_ids(ids, widest_id, text.data());
  write_secret(file, text.data(), text.size());
}

}  // namespace otro::format
