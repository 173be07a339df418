// What the analysis knows at one instruction, on every path that leads there.
#pragma once

#include <array>
#include <map>

#include "audit/common/x86.h"

namespace otro::audit {

struct Value {
  enum Kind : uint8_t {
    kOther,
    kNumber,
    kInImage,       // `number` is an address in the file.
    kInDescriptor,  // Somewhere in the kernel's struct.
    kOnStack,       // `number` is an offset in the stack.
    kStackArray,    // Somewhere in a local array. `number` is the lowest start that it had.
  };
  static constexpr uint8_t kAllBytes = 0xFF;

  static Value of(bool is_secret) { return {is_secret ? kAllBytes : uint8_t{0}}; }
  static Value known(Kind kind, int64_t number) { return {0, kind, number}; }

  bool operator==(const Value&) const = default;
  bool is_secret() const { return secret_bytes != 0; }
  bool may_be_on_stack() const { return kind == kOnStack || kind == kStackArray; }

  uint8_t secret_bytes = kAllBytes;  // A bit for each. In a vector, all or none.
  Kind kind = kOther;
  int64_t number = 0;
};

// Holds for both.
Value either(Value a, Value b);
Value sum(Value a, Value b);
Value difference(Value a, Value b);

class State {
 public:
  // At a kernel's start, all is secret but the stack pointer and the descriptor's address.
  static State at_entry();

  // Makes it hold for `other` too. Returns whether it changed.
  bool widen(const State& other);

  Value get(ZydisRegister name) const;
  void set(ZydisRegister name, Value value);
  Value load_stack(int64_t offset, size_t size) const;
  void store_stack(int64_t offset, size_t size, Value value);
  // Any word from `offset` up may now hold `value`.
  void store_stack_array(int64_t offset, Value value);

  uint32_t secret_flags = UINT32_MAX;

 private:
  static constexpr size_t kRegisters = 16 + 32 + 8;

  std::array<Value, kRegisters> registers_;
  std::map<int64_t, Value> stack_;  // Words of eight bytes. Those that are missing are secret.
};

// Whether State tracks it.
bool is_tracked(ZydisRegister name);

}  // namespace otro::audit
