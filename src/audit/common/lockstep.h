// Compares runs with a reference run, access by access, without holding any of them in memory.
#pragma once

#include <array>
#include <fstream>
#include <map>
#include <optional>

#include "audit/common/plot.h"

namespace otro::audit {

// The instructions before one that were in the main program, the latest first.
using Callers = std::array<uint64_t, 4>;

struct Difference {
  bool same_as(const Difference& other) const { return step == other.step && seen == other.seen; }

  uint64_t step;  // Where in the reference it first shows.
  uint64_t seen;  // What the run had there.
  Callers callers;
};

struct Differences {
  bool empty() const { return addresses.empty() && !branch; }

  std::map<uint64_t, Difference> addresses;  // By instruction.
  // After the runs part ways, nothing more can be compared.
  std::optional<std::pair<uint64_t, Difference>> branch;
};

// The first run that it is given is the reference, which it keeps in a file.
class Lockstep {
 public:
  Lockstep(const std::string& spool_path, unsigned hidden_bits);

  void begin();
  void on_instruction(uint64_t address, bool is_in_main_program = true);
  void on_data(uint64_t address, uint64_t size, bool writes);
  Differences end();

  // Of the latest run.
  bool has_parted() const { return differences_.branch.has_value(); }
  uint64_t instructions() const { return instructions_; }
  const Plot& plot() const { return plot_; }

 private:
  enum Kind : uint32_t { kInstruction, kRead, kWrite, kEnd };
  struct Access {
    bool operator==(const Access&) const = default;

    uint64_t first;
    uint32_t more;  // Units after the first.
    Kind kind;
  };

  void observe(Access access);
  void advance();

  std::fstream spool_;
  unsigned hidden_bits_;
  size_t runs_ = 0;
  Access expected_{};
  uint64_t step_ = 0;
  uint64_t instruction_ = 0;
  uint64_t instructions_ = 0;
  Callers callers_{};
  Differences differences_;
  Plot plot_;
};

}  // namespace otro::audit
