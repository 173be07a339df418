#ifdef __x86_64__

#include "audit/process/stepper.h"

#include <cpuid.h>
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/fail.h"

namespace otro::audit {
namespace {

// The parts of the XSAVE area (Intel SDM, volume 1, chapter 13).
enum Component : uint8_t { kUpperYmm = 2, kMasks = 5, kUpperZmm = 6, kHighZmm = 7 };
constexpr size_t kXmmOffset = 160;

size_t offset_of(Component component) {
  unsigned size = 0;
  unsigned offset = 0;
  unsigned unused[2];
  __get_cpuid_count(0xD, component, &size, &offset, &unused[0], &unused[1]);
  return offset;
}

// Whether its addresses or its target could differ from what they were before `changed` were
// written.
bool needs_fresh_state(const Instruction& instruction, const std::vector<ZydisRegister>& changed) {
  const auto has_changed = [&](ZydisRegister name) {
    return std::ranges::count(changed, widest(name)) > 0;
  };
  const bool is_indirect = instruction.info.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE &&
                           (instruction.is(ZYDIS_CATEGORY_RET) ||
                            instruction.all_operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE);
  if (is_indirect || instruction.repeats() || instruction.is(ZYDIS_CATEGORY_SYSCALL)) return true;
  return std::ranges::any_of(instruction.operands(), [&](const ZydisDecodedOperand& operand) {
    return instruction.touches_memory(operand) &&
           (has_changed(operand.mem.base) || has_changed(operand.mem.index) ||
            has_changed(instruction.hidden_offset()) ||
            instruction.lane_mask() != ZYDIS_REGISTER_NONE);
  });
}

}  // namespace

void seize(pid_t process) {
  if (ptrace(PTRACE_SEIZE, process, 0, PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD) != 0) {
    throw Unavailable{"ptrace is not allowed here: " + std::generic_category().message(errno)};
  }
}

// Returns the signal that stopped it.
int Stepper::resume(int request) {
  int status = 0;
  if (request != 0) ptrace(static_cast<__ptrace_request>(request), process_, 0, 0);
  if (waitpid(process_, &status, 0) != process_ || !WIFSTOPPED(status)) fail("a job ended early");
  const int signal = WSTOPSIG(status);
  if (signal != SIGTRAP && signal != SIGURG) fail("a job got signal ", signal);
  read_registers();
  return signal;
}

void Stepper::read_registers() { ptrace(PTRACE_GETREGS, process_, 0, &registers_); }

void Stepper::run_to_mark() { resume(0); }

const Instruction& Stepper::instruction_at(uint64_t address) {
  if (const auto known = code_.find(address); known != code_.end()) return known->second;
  const long words[] = {ptrace(PTRACE_PEEKTEXT, process_, address, 0),
                        ptrace(PTRACE_PEEKTEXT, process_, address + sizeof(long), 0)};
  const auto decoded = Instruction::decode({reinterpret_cast<const uint8_t*>(words), sizeof words});
  if (!decoded) fail("an instruction could not be decoded");
  return code_[address] = *decoded;
}

uint64_t Stepper::value_of(ZydisRegister name) const {
  const user_regs_struct& r = registers_;
  if (name == ZYDIS_REGISTER_RIP) return next_;
  if (name == ZYDIS_REGISTER_FS) return r.fs_base;
  if (ZydisRegisterGetClass(widest(name)) != ZYDIS_REGCLASS_GPR64) return 0;
  const uint64_t values[] = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi,
                             r.r8,  r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
  return values[widest(name) - ZYDIS_REGISTER_RAX] & ~uint64_t{0} >> (64 - 8 * bytes_in(name));
}

std::vector<uint8_t> Stepper::bytes_of(ZydisRegister vector_or_mask) const {
  static const size_t offsets[] = {offset_of(kMasks), offset_of(kUpperYmm), offset_of(kUpperZmm),
                                   offset_of(kHighZmm)};
  std::vector<uint8_t> area(16384);
  iovec into{area.data(), area.size()};
  if (ptrace(PTRACE_GETREGSET, process_, NT_X86_XSTATE, &into) != 0) fail("cannot read a mask");
  std::vector<uint8_t> bytes;
  const auto append = [&](size_t offset, size_t index, size_t size) {
    bytes.insert(bytes.end(), &area[offset + index * size], &area[offset + (index + 1) * size]);
  };
  const auto index = static_cast<uint8_t>(ZydisRegisterGetId(vector_or_mask));
  if (ZydisRegisterGetClass(vector_or_mask) == ZYDIS_REGCLASS_MASK) {
    append(offsets[0], index, 8);
  } else if (index >= 16) {
    append(offsets[3], index - 16, 64);
  } else {
    append(kXmmOffset, index, 16);
    append(offsets[1], index, 16);
    append(offsets[2], index, 32);
  }
  return bytes;
}

uint64_t Stepper::address_of(const Instruction& instruction,
                             const ZydisDecodedOperand& operand) const {
  const ZydisDecodedOperandMem& memory = operand.mem;
  const uint64_t offset = value_of(instruction.hidden_offset());
  return value_of(memory.segment) + value_of(memory.base) + memory.disp.value +
         value_of(memory.index) * memory.scale +
         (instruction.is(ZYDIS_MNEMONIC_XLAT) ? offset : offset / 8);
}

void Stepper::report(const Instruction& instruction, const ZydisDecodedOperand& operand,
                     Lockstep& lockstep) const {
  const ZydisDecodedOperandMem& memory = operand.mem;
  const uint64_t address = address_of(instruction, operand);
  const bool writes = is_written(operand);
  const ZydisRegister mask_name = instruction.lane_mask();
  if (mask_name == ZYDIS_REGISTER_NONE) {
    const uint64_t times = instruction.repeats() ? registers_.rcx : 1;
    return lockstep.on_data(address, times * operand.size / 8, writes);
  }
  // Each lane that the mask lets through is an access of its own.
  const std::vector<uint8_t> mask = bytes_of(mask_name);
  const bool is_gather = memory.type == ZYDIS_MEMOP_TYPE_VSIB;
  const std::vector<uint8_t> indices = is_gather ? bytes_of(memory.index) : mask;
  const size_t index_size = std::strstr(instruction.name(), "erq") != nullptr ? 8 : 4;
  const size_t size = std::max(1, operand.element_size / 8);
  const size_t lanes = is_gather ? std::min<size_t>(bytes_in(memory.index) / index_size,
                                                    instruction.info.avx.vector_length / 8 / size)
                                 : operand.size / 8 / size;
  for (size_t lane = 0; lane < lanes; ++lane) {
    const int bit =
        mask.size() == 8 ? mask[lane / 8] >> lane % 8 : mask[(lane + 1) * size - 1] >> 7;
    int32_t index = 0;  // The low half of a wider one tells lanes apart as well.
    if (is_gather) std::memcpy(&index, &indices[lane * index_size], sizeof index);
    const uint64_t shift = is_gather ? int64_t{index} * memory.scale : lane * size;
    if ((bit & 1) != 0) lockstep.on_data(address + shift, size, writes);
  }
}

// Returns the signal. With nowhere to stop, it takes a true single step.
int Stepper::run_to(std::vector<uint64_t> stops) {
  constexpr long kBreakpoint = 0xCC;
  if (stops.empty()) return resume(PTRACE_SINGLESTEP);
  std::vector<long> originals;
  for (const uint64_t stop : stops) {
    originals.push_back(ptrace(PTRACE_PEEKTEXT, process_, stop, 0));
    ptrace(PTRACE_POKETEXT, process_, stop, (originals.back() & ~0xFFL) | kBreakpoint);
  }
  const int signal = resume(PTRACE_CONT);
  for (size_t i = stops.size(); i-- > 0;) ptrace(PTRACE_POKETEXT, process_, stops[i], originals[i]);
  if (signal != SIGTRAP) return signal;
  if (std::ranges::count(stops, --registers_.rip) == 0)
    fail("a job stopped in an unforeseen place");
  ptrace(PTRACE_POKEUSER, process_, offsetof(user_regs_struct, rip), registers_.rip);
  return signal;
}

std::vector<uint64_t> Stepper::successors(const Instruction& instruction) const {
  if (instruction.info.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE) return {next_};
  const ZydisDecodedOperand& operand = instruction.all_operands[0];
  const auto word_at = [&](uint64_t address) {
    return static_cast<uint64_t>(ptrace(PTRACE_PEEKDATA, process_, address, 0));
  };
  if (instruction.is(ZYDIS_CATEGORY_RET)) return {word_at(registers_.rsp)};
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return {value_of(operand.reg.value)};
  if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) return {word_at(address_of(instruction, operand))};
  if (!instruction.is(ZYDIS_CATEGORY_COND_BR)) return {next_ + operand.imm.value.s};
  return {next_ + operand.imm.value.s, next_};
}

bool Stepper::step(Lockstep& lockstep, const Symbols& symbols) {
  std::vector<uint64_t> passed;
  std::vector<uint64_t> stops = {registers_.rip};
  std::vector<ZydisRegister> changed;
  while (stops.size() == 1) {
    const uint64_t address = stops[0];
    const Instruction& instruction = instruction_at(address);
    if (!passed.empty() && needs_fresh_state(instruction, changed)) break;
    next_ = address + instruction.info.length;
    std::vector<uint64_t> after = successors(instruction);
    passed.push_back(address);
    // A breakpoint on the way would stop it too early.
    const bool loops = std::ranges::find_first_of(after, passed) != after.end();
    if (loops && passed.size() > 1) break;
    stops = loops ? std::vector<uint64_t>() : std::move(after);
    lockstep.on_instruction(address, symbols.is_in_main_program(address));
    for (const ZydisDecodedOperand& operand : instruction.operands()) {
      if (instruction.touches_memory(operand)) report(instruction, operand, lockstep);
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && is_written(operand) &&
          operand.reg.value != ZYDIS_REGISTER_RIP) {
        changed.push_back(widest(operand.reg.value));
      }
    }
    if (instruction.is(ZYDIS_CATEGORY_SYSCALL)) break;
  }
  return run_to(stops) != SIGURG;
}

}  // namespace otro::audit

#endif
