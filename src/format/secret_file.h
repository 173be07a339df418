// Where secrets enter and leave the process.
#pragma once

#include <span>
#include <string_view>

#include "base/file.h"
#include "ct/buffer.h"

namespace otro::format {

// The whole file. Refuses a large one before reading it, and a pipe as soon as it passes the limit.
ct::Bytes read_secret(const File& file, size_t max_bytes);
// Likewise, for text that a parser will branch on.
std::string read_plain(const File& file, size_t max_bytes);
// What one read() gives: nothing at the end of the file.
ct::Bytes read_some_secret(const File& file, size_t capacity);
void write_secret(const File& file, const void* data, size_t size);

// Three if the bytes start with a UTF-8 byte-order mark, and else zero.
size_t byte_order_mark_size(const ct::Bytes& bytes);

// Holds a vector or string from the library, to wipe it.
template <class Container>
struct Wiped {
  explicit Wiped(Container secret) : items(std::move(secret)) {}
  Wiped(Wiped&&) noexcept = default;
  ~Wiped() { ct::wipe(items.data(), std::span(items).size_bytes()); }

  Container items;
};

struct FindByteOrderMark {
  const ct::Byte* bytes;
  ct::Mask* found;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::format
