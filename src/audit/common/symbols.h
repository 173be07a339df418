#pragma once

#include <memory>

#include "audit/common/result.h"

struct Dwfl;

namespace otro::audit {

// Whether a leak at this site is better blamed on its caller: a library's or a one-line helper's.
bool is_helper(const Site& site);

// Names the source of instructions.
class Symbols {
 public:
  Symbols();

  // `bias` is how far the file was loaded from its own addresses.
  void add_file(const std::string& path, uint64_t bias);
  void add_process(int id);
  Site site_of(uint64_t address) const;
  // Whether the address is in the first file, or in the process's executable.
  bool is_in_main_program(uint64_t address) const { return address - main_start_ < main_size_; }

 private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> modules_;
  uint64_t main_start_ = 0;
  uint64_t main_size_ = 0;
};

std::string demangled(const char* symbol);

}  // namespace otro::audit
