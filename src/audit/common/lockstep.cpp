#include "audit/common/lockstep.h"

#include <utility>

#include "base/fail.h"

namespace otro::audit {

Lockstep::Lockstep(const std::string& spool_path, unsigned hidden_bits)
    : spool_(spool_path, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary),
      hidden_bits_(hidden_bits) {}

void Lockstep::begin() {
  step_ = instruction_ = instructions_ = 0;
  callers_ = {};
  plot_ = {};
  if (++runs_ == 1) return;
  spool_.seekg(0);
  advance();
}

void Lockstep::advance() {
  spool_.read(reinterpret_cast<char*>(&expected_), sizeof expected_);
  ++step_;
}

void Lockstep::on_instruction(uint64_t address, bool is_in_main_program) {
  const uint64_t unit = address >> hidden_bits_;
  // A coarse observer does not see the steps inside one line or page.
  if (hidden_bits_ == 0 || instructions_ == 0 || unit != instruction_ >> hidden_bits_) {
    observe({unit, 0, kInstruction});
  }
  instruction_ = address;
  ++instructions_;
  if (is_in_main_program) callers_ = {address, callers_[0], callers_[1], callers_[2]};
}

void Lockstep::on_data(uint64_t address, uint64_t size, bool writes) {
  const uint64_t first = address >> hidden_bits_;
  const uint64_t last = (address + std::max<uint64_t>(size, 1) - 1) >> hidden_bits_;
  observe({first, static_cast<uint32_t>(last - first), writes ? kWrite : kRead});
  plot_.add(address, size);
}

void Lockstep::observe(Access access) {
  if (runs_ == 1) {
    spool_.write(reinterpret_cast<const char*>(&access), sizeof access);
    return;
  }
  if (differences_.branch) return;
  const auto is_data = [](Access a) { return a.kind == kRead || a.kind == kWrite; };
  const Difference here{step_, access.first, callers_};
  if (access != expected_ && (is_data(access) || is_data(expected_))) {
    differences_.addresses.emplace(instruction_, here);
    // One instruction may make more accesses in one run than in the other, as under a mask.
    if (!is_data(expected_)) return;
    if (is_data(access)) return advance();
    while (is_data(expected_) && spool_) advance();
  }
  if (access != expected_) differences_.branch.emplace(instruction_, here);
  if (access.kind != kEnd) advance();
}

Differences Lockstep::end() {
  observe({0, 0, kEnd});
  if (!spool_.flush()) fail("cannot keep a trace in the temporary folder; is its disk full?");
  return std::exchange(differences_, {});
}

}  // namespace otro::audit
