#include "audit/static/instruction_classes.h"

#include <algorithm>
#include <string_view>

namespace otro::audit {
namespace {

template <class... Options>
bool is_any(const Instruction& instruction, Options... options) {
  return (instruction.is(options) || ...);
}

}  // namespace

bool is_understood(const Instruction& instruction) {
  return is_any(instruction, ZYDIS_CATEGORY_ADOX_ADCX, ZYDIS_CATEGORY_AES, ZYDIS_CATEGORY_AVX,
                ZYDIS_CATEGORY_AVX2, ZYDIS_CATEGORY_AVX2GATHER, ZYDIS_CATEGORY_AVX512,
                ZYDIS_CATEGORY_AVX512_BITALG, ZYDIS_CATEGORY_AVX512_VBMI, ZYDIS_CATEGORY_BINARY,
                ZYDIS_CATEGORY_BITBYTE, ZYDIS_CATEGORY_BLEND, ZYDIS_CATEGORY_BMI1,
                ZYDIS_CATEGORY_BMI2, ZYDIS_CATEGORY_BROADCAST, ZYDIS_CATEGORY_CALL,
                ZYDIS_CATEGORY_CMOV, ZYDIS_CATEGORY_COMPRESS, ZYDIS_CATEGORY_COND_BR,
                ZYDIS_CATEGORY_CONVERT, ZYDIS_CATEGORY_DATAXFER, ZYDIS_CATEGORY_EXPAND,
                ZYDIS_CATEGORY_GATHER, ZYDIS_CATEGORY_GFNI, ZYDIS_CATEGORY_KMASK,
                ZYDIS_CATEGORY_LOGICAL, ZYDIS_CATEGORY_LOGICAL_FP, ZYDIS_CATEGORY_LZCNT,
                ZYDIS_CATEGORY_POP, ZYDIS_CATEGORY_PREFETCH, ZYDIS_CATEGORY_PUSH,
                ZYDIS_CATEGORY_RET, ZYDIS_CATEGORY_ROTATE, ZYDIS_CATEGORY_SCATTER,
                ZYDIS_CATEGORY_SETCC, ZYDIS_CATEGORY_SHIFT, ZYDIS_CATEGORY_SSE,
                ZYDIS_CATEGORY_STRINGOP, ZYDIS_CATEGORY_UNCOND_BR, ZYDIS_CATEGORY_VAES,
                ZYDIS_CATEGORY_VBMI2, ZYDIS_MNEMONIC_LEA, ZYDIS_MNEMONIC_LEAVE,
                ZYDIS_MNEMONIC_XLAT) &&
         !is_any(instruction, ZYDIS_MNEMONIC_POPFQ, ZYDIS_MNEMONIC_XBEGIN, ZYDIS_MNEMONIC_IRETQ);
}

bool divides(const Instruction& instruction) {
  const std::string_view name = instruction.name();
  return name.contains("div") || name.contains("sqrt");
}

bool ignores_inputs(const Instruction& instruction) {
  if (instruction.lane_mask() != ZYDIS_REGISTER_NONE) return false;
  const size_t count = instruction.info.operand_count_visible;
  if (count < 2) return false;
  const ZydisDecodedOperand& last = instruction.all_operands[count - 1];
  const ZydisDecodedOperand& before = instruction.all_operands[count - 2];
  const std::string_view name = instruction.name();
  if (last.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    const int64_t number = last.imm.value.s;
    return (name == "or" && number == -1) || (name == "and" && number == 0) ||
           (name.starts_with("vpternlog") && (number == 0xFF || number == 0));
  }
  if (last.type != ZYDIS_OPERAND_TYPE_REGISTER || before.type != last.type ||
      before.reg.value != last.reg.value) {
    return false;
  }
  constexpr std::string_view kStarts[] = {"xor",  "sub",  "sbb",     "pxor",  "vpxor",
                                          "vxor", "kxor", "vpcmpeq", "kxnor", "vpsub"};
  return std::ranges::any_of(kStarts, [&](auto start) { return name.starts_with(start); });
}

}  // namespace otro::audit
