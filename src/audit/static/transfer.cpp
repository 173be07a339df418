#include "audit/static/transfer.h"

#include "audit/static/instruction_classes.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

using Operand = ZydisDecodedOperand;
constexpr ZydisRegister kStackPointer = ZYDIS_REGISTER_RSP;

Value number(int64_t value) { return Value::known(Value::kNumber, value); }

class Transfer {
 public:
  Transfer(const Instruction& instruction, uint64_t address, const Image& image, State& state,
           Complaints& complaints)
      : code_(instruction),
        address_(address),
        image_(image),
        state_(state),
        complaints_(complaints) {}

  void run() {
    if (code_.is_nop() || code_.is(ZYDIS_MNEMONIC_ENDBR64)) return;
    if (!is_understood(code_)) return doubt(join("the instruction ", code_.name()));
    for (const Operand& operand : code_.operands()) {
      if (code_.touches_memory(operand)) check_access(operand);
    }
    if (code_.is(ZYDIS_CATEGORY_COND_BR) || code_.is(ZYDIS_CATEGORY_UNCOND_BR)) {
      if (inputs().is_secret()) leak("branch");
    } else if (code_.is(ZYDIS_CATEGORY_STRINGOP)) {
      copy_string();
    } else if (!move_stack_pointer()) {
      compute();
    }
  }

 private:
  void leak(const char* kind) { complaints_.leaks.emplace(address_, kind); }
  void doubt(const std::string& what) { complaints_.doubts.emplace(address_, what); }
  const Operand& operand(size_t index) const { return code_.all_operands[index]; }

  Value get(ZydisRegister name) const {
    if (name == ZYDIS_REGISTER_RIP)
      return Value::known(Value::kInImage, address_ + code_.info.length);
    return is_tracked(name) ? state_.get(name) : number(0);
  }

  Value address_of(const Operand& operand) const {
    const ZydisDecodedOperandMem& memory = operand.mem;
    Value index = get(memory.index);
    if (index.kind == Value::kNumber) index.number *= memory.scale;
    if (index.kind != Value::kNumber && memory.scale > 1) index = Value::of(index.is_secret());
    const Value start = sum(get(memory.base), number(memory.disp.value));
    return sum(sum(start, index),
               code_.touches_memory(operand) ? get(code_.hidden_offset()) : number(0));
  }

  void check_access(const Operand& operand) {
    if (get(code_.lane_mask()).is_secret()) leak("masked access");
    if (address_of(operand).is_secret())
      leak(code_.is(ZYDIS_CATEGORY_PREFETCH) ? "prefetch" : "address");
  }

  Value load(Value address, size_t size) const {
    if (address.kind == Value::kOnStack) return state_.load_stack(address.number, size);
    const bool is_constant = address.kind == Value::kInImage && image_.is_read_only(address.number);
    return Value::of(!is_constant && address.kind != Value::kInDescriptor);
  }

  void store(Value address, size_t size, Value value) {
    if (address.kind == Value::kOnStack) return state_.store_stack(address.number, size, value);
    if (address.kind == Value::kStackArray) return state_.store_stack_array(address.number, value);
    if (address.kind == Value::kInDescriptor) doubt("a store to the descriptor");
    if (value.may_be_on_stack()) doubt("a stack address that leaves the stack");
  }

  Value read(const Operand& from) {
    if (from.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) return number(from.imm.value.s);
    if (from.type == ZYDIS_OPERAND_TYPE_REGISTER) return get(from.reg.value);
    if (!code_.touches_memory(from)) return address_of(from);
    return load(address_of(from), from.size / 8);
  }

  void write(const Operand& to, Value value) {
    if (to.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      const bool keeps_some = code_.lane_mask() != ZYDIS_REGISTER_NONE;
      return store(address_of(to), to.size / 8, keeps_some ? either(value, read(to)) : value);
    }
    if (!is_tracked(to.reg.value)) return;
    // SSE leaves the upper part of a vector as it was.
    if (bytes_in(to.reg.value) > 8 && code_.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
      value = either(value, read(to));
    }
    state_.set(to.reg.value, value);
  }

  // Secret if anything that the instruction reads is.
  Value inputs() {
    const bool tests_secret = (code_.info.cpu_flags->tested & state_.secret_flags) != 0;
    Value all = Value::of(tests_secret);
    if (ignores_inputs(code_)) return all;
    for (const Operand& from : code_.operands()) {
      const bool is_idle_mask = from.encoding == ZYDIS_OPERAND_ENCODING_MASK &&
                                code_.info.avx.mask.mode <= ZYDIS_MASK_MODE_DISABLED;
      const bool may_stay = (from.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0;
      if (is_idle_mask || !(is_read(from) || may_stay || code_.is(ZYDIS_MNEMONIC_LEA))) continue;
      if (code_.is(ZYDIS_MNEMONIC_LEA) && is_written(from)) continue;
      const Value value = read(from);
      all = either(all, value.is_secret() ? either(value, Value()) : value);
    }
    return all;
  }

  // Byte by byte, because compilers leave old values above a bool.
  Value bitwise() { return either(either(read(operand(0)), read(operand(1))), Value::of(false)); }

  // Follows addresses and numbers through the instructions that compilers use on them.
  Value result_from(Value all) {
    switch (code_.info.mnemonic) {
      case ZYDIS_MNEMONIC_MOV:
      case ZYDIS_MNEMONIC_VMOVQ:  // Compilers park addresses in vector and mask registers.
      case ZYDIS_MNEMONIC_VMOVDQA:
      case ZYDIS_MNEMONIC_VMOVDQA64:
      case ZYDIS_MNEMONIC_KMOVQ:
        return code_.lane_mask() == ZYDIS_REGISTER_NONE
                   ? read(operand(code_.info.operand_count_visible - 1))
                   : all;
      case ZYDIS_MNEMONIC_LEA:
        return address_of(operand(1));
      case ZYDIS_MNEMONIC_ADD:
        return sum(read(operand(0)), read(operand(1)));
      case ZYDIS_MNEMONIC_SUB:
        if (read(operand(1)).kind == Value::kInDescriptor &&
            read(operand(0)).kind != Value::kInDescriptor) {
          doubt("an address that is counted from the descriptor");
        }
        return ignores_inputs(code_) ? number(0) : difference(read(operand(0)), read(operand(1)));
      case ZYDIS_MNEMONIC_XOR:
        return ignores_inputs(code_) ? number(0) : bitwise();
      case ZYDIS_MNEMONIC_OR:
        return ignores_inputs(code_) ? all : bitwise();
      case ZYDIS_MNEMONIC_AND: {
        const Value pointer = read(operand(0));
        const Value mask = read(operand(1));
        if (mask.kind != Value::kNumber) return bitwise();
        if (pointer.kind == Value::kOnStack)
          return Value::known(pointer.kind, pointer.number & mask.number);
        if (pointer.may_be_on_stack() || mask.number < 0 || mask.number > 0xFF) return bitwise();
        return {static_cast<uint8_t>(mask.number == 0 ? 0 : pointer.secret_bytes & 1)};
      }
      default:
        return all;
    }
  }

  void compute() {
    const Value all = inputs();
    if (divides(code_) && all.is_secret()) leak("division");
    const Value result = result_from(all);
    for (const Operand& to : code_.operands()) {
      if (is_written(to)) write(to, result);
    }
    const ZydisAccessedFlags& flags = *code_.info.cpu_flags;
    const uint32_t changed = flags.modified | flags.undefined;
    // An undefined flag may keep its value, and so does every flag in a shift by zero.
    const bool may_keep =
        (code_.is(ZYDIS_CATEGORY_SHIFT) || code_.is(ZYDIS_CATEGORY_ROTATE)) &&
        operand(code_.info.operand_count_visible - 1).type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (!may_keep) state_.secret_flags &= ~(flags.modified | flags.set_0 | flags.set_1);
    if (all.is_secret()) state_.secret_flags |= changed;
  }

  void push(Value value) {
    state_.set(kStackPointer, sum(get(kStackPointer), number(-8)));
    store(get(kStackPointer), 8, value);
  }
  Value pop() {
    const Value top = get(kStackPointer);
    state_.set(kStackPointer, sum(top, number(8)));
    return load(top, 8);
  }

  bool move_stack_pointer() {
    if (code_.is(ZYDIS_MNEMONIC_PUSH)) {
      push(read(operand(0)));
    } else if (code_.is(ZYDIS_MNEMONIC_POP)) {
      write(operand(0), pop());
    } else if (code_.is(ZYDIS_MNEMONIC_CALL)) {
      push(Value::known(Value::kInImage, address_ + code_.info.length));
    } else if (code_.is(ZYDIS_MNEMONIC_RET)) {
      pop();
    } else if (code_.is(ZYDIS_MNEMONIC_LEAVE)) {
      state_.set(kStackPointer, get(ZYDIS_REGISTER_RBP));
      state_.set(ZYDIS_REGISTER_RBP, pop());
    } else {
      if (code_.is(ZYDIS_CATEGORY_PUSH) || code_.is(ZYDIS_CATEGORY_POP)) doubt(code_.name());
      return false;
    }
    return true;
  }

  // Compilers copy and clear structs with `rep movs` and `rep stos`.
  void copy_string() {
    constexpr int64_t kMostItems = 4096;
    const Value count = code_.repeats() ? get(ZYDIS_REGISTER_RCX) : number(1);
    const bool compares = !is_written(operand(0)) || operand(0).type != ZYDIS_OPERAND_TYPE_MEMORY;
    if (count.is_secret()) return leak("branch");
    if (compares || count.kind != Value::kNumber || count.number < 0 || count.number > kMostItems) {
      return doubt(join("the string instruction ", code_.name()));
    }
    const Value step = number(operand(0).size / 8);
    for (int64_t i = 0; i < count.number; ++i) {
      write(operand(0), read(operand(1)));
      state_.set(ZYDIS_REGISTER_RDI, sum(get(ZYDIS_REGISTER_RDI), step));
      if (operand(1).type != ZYDIS_OPERAND_TYPE_MEMORY) continue;
      state_.set(ZYDIS_REGISTER_RSI, sum(get(ZYDIS_REGISTER_RSI), step));
    }
    if (code_.repeats()) state_.set(ZYDIS_REGISTER_RCX, number(0));
  }

  const Instruction& code_;
  uint64_t address_;
  const Image& image_;
  State& state_;
  Complaints& complaints_;
};

}  // namespace

void apply(const Instruction& instruction, uint64_t address, const Image& image, State& state,
           Complaints& complaints) {
  Transfer(instruction, address, image, state, complaints).run();
}

}  // namespace otro::audit
