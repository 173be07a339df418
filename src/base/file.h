#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "base/array.h"

namespace otro {

// An open file. Its errors give the cause; the caller adds the name.
class File {
 public:
  static File open(const std::filesystem::path& path);
  // Empty, and for its owner alone, even if it was there before.
  static File create(const std::filesystem::path& path);
  static File standard_input();
  static File standard_output();
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // Zero for a pipe or terminal.
  size_t size() const;
  // Returns zero at the end of the file.
  size_t read_some(void* into, size_t capacity) const;
  void write(const void* from, size_t size) const;
  void write(std::string_view bytes) const { write(bytes.data(), bytes.size()); }
  Array<char> map() const;

  // Readers see the old file or the whole new one, never a part.
  static void replace(const std::filesystem::path& path, std::string_view bytes);

 private:
  explicit File(int descriptor);
  int descriptor_;
};

// Refuses an output that would overwrite an input.
void require_other_file(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace otro
