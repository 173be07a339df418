#include "format/id_lists.h"

#include "ct/declassify.h"
#include "format/id_writer.h"

namespace otro::format {
namespace {

uint32_t widest_id_of(const TokenizerInfo& info, uint32_t pad_id) {
  auto widest = static_cast<uint32_t>(std::max<size_t>(info.ids, 1) - 1);
  for (const uint32_t id : info.prefix_ids) widest = std::max(widest, id);
  for (const uint32_t id : info.suffix_ids) widest = std::max(widest, id);
  return pad_id == kPadId ? widest : std::max(widest, pad_id);
}

}  // namespace

IdLists::IdLists(Tokenizer tokenizer, std::string format, uint32_t pad_id)
    : tokenizer_(std::move(tokenizer)),
      format_(std::move(format)),
      widest_id_(widest_id_of(tokenizer_.info(), pad_id)) {}

void IdLists::add(std::vector<uint32_t> given) {
  const Wiped held(std::move(given));
  const std::span ids(held.items);
  const auto append = [&](const void* bytes, size_t size) {
    ct::copy(static_cast<const ct::Byte*>(bytes), size, extend(size));
  };
  if (format_ == "json") {
    print_json_ids(ids, widest_id_, extend(json_ids_size(ids.size(), widest_id_)));
  } else if (format_ == "u32") {
    append(ids.data(), ids.size_bytes());
  } else {
    const Wiped line(format_ == "count"
                         ? std::to_string(ids.size())
                         : tokenizer_.name_tokens(ids, {.max_bytes = kHighestMaxBytes}));
    append(line.items.data(), line.items.size());
    append("\n", 1);
  }
}

// Short lists share a part, and so a write.
ct::Byte* IdLists::extend(size_t size) {
  constexpr size_t kPartBytes = 1 << 16;
  if (parts_.empty() || parts_.back().used + size > parts_.back().bytes.size()) {
    parts_.push_back({ct::Bytes(parts_.empty() ? size : std::max(size, kPartBytes)), 0});
  }
  Part& part = parts_.back();
  return &part.bytes[std::exchange(part.used, part.used + size)];
}

void IdLists::flush(const File& file) {
  for (const Part& part : parts_) write_secret(file, part.bytes.data(), part.used);
  parts_.clear();
}

}  // namespace otro::format
