#include "format/secret_file.h"

#include "base/fail.h"
#include "ct/declassify.h"

namespace otro::format {
namespace {

constexpr size_t kFirstPipeCapacity = 1 << 16;

size_t read_classified(const File& file, ct::Byte* into, size_t capacity) {
  const size_t size = file.read_some(into, capacity);
  ct::classify(into, size);
  return size;
}

}  // namespace

ct::Bytes read_secret(const File& file, size_t max_bytes) {
  const auto require_within_limit = [&](size_t size) {
    if (size > max_bytes) fail("over the limit of ", max_bytes, " bytes; --max-bytes raises it");
  };
  require_within_limit(file.size());
  ct::Bytes bytes(file.size() > 0 ? file.size() + 1 : kFirstPipeCapacity);
  size_t size = 0;
  while (const size_t more = read_classified(file, &bytes[size], bytes.size() - size)) {
    size += more;
    require_within_limit(size);
    if (size == bytes.size()) bytes.resize(std::min(2 * size, max_bytes + 1));
  }
  bytes.resize(size);
  return bytes;
}

std::string read_plain(const File& file, size_t max_bytes) {
  const ct::Bytes bytes = read_secret(file, max_bytes);
  ct::declassify(bytes.data(), bytes.size(), ct::Reason::kJson);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

ct::Bytes read_some_secret(const File& file, size_t capacity) {
  ct::Bytes bytes(capacity);
  bytes.resize(read_classified(file, bytes.data(), capacity));
  return bytes;
}

void write_secret(const File& file, const void* data, size_t size) {
  ct::declassify(data, size, ct::Reason::kOutput);
  file.write(data, size);
}

size_t byte_order_mark_size(const ct::Bytes& bytes) {
  ct::Mask found;
  ct::run(FindByteOrderMark{bytes.data(), &found});
  return ct::declassify(found, ct::Reason::kByteOrderMark) ? 3 : 0;
}

}  // namespace otro::format
