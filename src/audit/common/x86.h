#pragma once

#include <Zydis/Zydis.h>

#include <optional>
#include <span>

namespace otro::audit {

struct Instruction {
  static std::optional<Instruction> decode(std::span<const uint8_t> bytes) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    Instruction decoded{};
    const ZyanStatus status = ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(),
                                                     &decoded.info, decoded.all_operands);
    return ZYAN_SUCCESS(status) ? std::optional(decoded) : std::nullopt;
  }

  // The hidden ones too.
  std::span<const ZydisDecodedOperand> operands() const {
    return {all_operands, info.operand_count};
  }
  bool is(ZydisInstructionCategory category) const { return info.meta.category == category; }
  bool is(ZydisMnemonic mnemonic) const { return info.mnemonic == mnemonic; }
  const char* name() const { return ZydisMnemonicGetString(info.mnemonic); }

  bool is_nop() const { return is(ZYDIS_CATEGORY_NOP) || is(ZYDIS_CATEGORY_WIDENOP); }
  bool repeats() const {
    return (info.attributes &
            (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)) != 0;
  }
  bool touches_memory(const ZydisDecodedOperand& operand) const {
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.type != ZYDIS_MEMOP_TYPE_AGEN &&
           !is_nop();
  }

  // The register that says which lanes of a memory operand are touched, if there is one.
  ZydisRegister lane_mask() const {
    if (info.avx.mask.mode > ZYDIS_MASK_MODE_DISABLED) return info.avx.mask.reg;
    if (is(ZYDIS_CATEGORY_AVX2GATHER)) return all_operands[2].reg.value;
    const bool is_masked_move = is(ZYDIS_MNEMONIC_VPMASKMOVD) || is(ZYDIS_MNEMONIC_VPMASKMOVQ) ||
                                is(ZYDIS_MNEMONIC_VMASKMOVPS) || is(ZYDIS_MNEMONIC_VMASKMOVPD) ||
                                is(ZYDIS_MNEMONIC_MASKMOVDQU) || is(ZYDIS_MNEMONIC_VMASKMOVDQU);
    return is_masked_move ? all_operands[1].reg.value : ZYDIS_REGISTER_NONE;
  }

  // A register that moves the address, and that the memory operand does not name.
  ZydisRegister hidden_offset() const {
    if (is(ZYDIS_MNEMONIC_XLAT)) return ZYDIS_REGISTER_AL;
    const bool picks_a_bit = is(ZYDIS_MNEMONIC_BT) || is(ZYDIS_MNEMONIC_BTS) ||
                             is(ZYDIS_MNEMONIC_BTR) || is(ZYDIS_MNEMONIC_BTC);
    return picks_a_bit && all_operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER
               ? all_operands[1].reg.value
               : ZYDIS_REGISTER_NONE;
  }

  ZydisDecodedInstruction info;
  ZydisDecodedOperand all_operands[ZYDIS_MAX_OPERAND_COUNT];
};

inline bool is_read(const ZydisDecodedOperand& operand) {
  return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
}
inline bool is_written(const ZydisDecodedOperand& operand) {
  return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}

inline ZydisRegister widest(ZydisRegister name) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  return whole == ZYDIS_REGISTER_NONE ? name : whole;
}
inline size_t bytes_in(ZydisRegister name) {
  return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / 8;
}

}  // namespace otro::audit
