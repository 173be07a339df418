#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/array.h"

namespace otro::audit {

// A linked ELF file, as it will lie in memory.
class Image {
 public:
  struct Section {
    uint64_t address;
    std::span<const uint8_t> bytes;
    bool is_code;
  };
  struct Function {
    std::string name;
    uint64_t address;
    uint64_t size;
  };

  // Throws Unavailable unless it is x86-64 code.
  explicit Image(const std::string& path);
  // One function, at address zero.
  explicit Image(std::span<const uint8_t> code);

  // From there to the end of the section. Empty outside of code.
  std::span<const uint8_t> code_at(uint64_t address) const;
  bool is_read_only(uint64_t address) const;

  Section kernel_section{};
  std::vector<Function> kernels;  // All the functions in that section.

 private:
  Array<char> file_;
  std::vector<Section> read_only_;
};

}  // namespace otro::audit
