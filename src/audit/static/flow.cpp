#include "audit/static/flow.h"

#include <unordered_map>

namespace otro::audit {
namespace {

constexpr size_t kDeepestCall = 8;

std::optional<uint64_t> direct_target(const Instruction& instruction, uint64_t address) {
  const ZydisDecodedOperand& operand = instruction.all_operands[0];
  if (operand.type != ZYDIS_OPERAND_TYPE_IMMEDIATE || operand.imm.is_relative == 0) return {};
  return address + instruction.info.length + operand.imm.value.s;
}

class Analyser {
 public:
  explicit Analyser(const Image& image) : image_(image) {}

  // A function is analysed anew for each chain of calls that reaches it.
  void follow(uint64_t entry) {
    states_.clear();
    reach({{}, entry}, State::at_entry());
    while (!pending_.empty()) {
      const Point point = pending_.extract(pending_.begin()).value();
      run_block(point, states_.at(point));
    }
  }

  bool has_reached(uint64_t address) const { return code_.contains(address); }

  // Whatever no path reaches must be padding.
  Analysis finish() {
    const Image::Section& section = image_.kernel_section;
    bool in_unreached_run = false;
    for (uint64_t at = section.address; at < section.address + section.bytes.size();) {
      const auto instruction = Instruction::decode(image_.code_at(at));
      const bool is_padding =
          instruction && (instruction->is_nop() || instruction->is(ZYDIS_MNEMONIC_INT3));
      if (has_reached(at)) in_unreached_run = false;
      if (!has_reached(at) && !is_padding && !std::exchange(in_unreached_run, true)) {
        complaints_.doubts.emplace(at, "code that no path reaches");
      }
      at += instruction ? instruction->info.length : 1;
    }
    return {complaints_, code_.size()};
  }

 private:
  struct Point {
    auto operator<=>(const Point&) const = default;

    std::vector<uint64_t> returns;
    uint64_t address;
  };

  void reach(const Point& point, const State& state) {
    const auto [known, is_new] = states_.try_emplace(point, state);
    if (is_new || known->second.widen(state)) pending_.insert(point);
  }

  const Instruction* fetch(uint64_t address) {
    if (!has_reached(address)) {
      const auto decoded = Instruction::decode(image_.code_at(address));
      if (!decoded) return nullptr;
      code_.emplace(address, *decoded);
    }
    return &code_.at(address);
  }

  void run_block(Point point, State state) {
    for (;;) {
      const uint64_t at = point.address;
      const Instruction* code = fetch(at);
      if (code == nullptr) return doubt(at, "bytes that are no instruction");
      if (code->is(ZYDIS_MNEMONIC_UD2)) return;
      apply(*code, at, image_, state, complaints_);
      point.address += code->info.length;
      if (code->is(ZYDIS_CATEGORY_RET)) {
        if (point.returns.empty()) return;
        point.address = point.returns.back();
        point.returns.pop_back();
        return reach(point, state);
      }
      if (code->info.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE) continue;
      const auto target = direct_target(*code, at);
      if (!target) return doubt(at, "an indirect jump or call");
      if (code->is(ZYDIS_CATEGORY_COND_BR)) reach(point, state);
      if (code->is(ZYDIS_CATEGORY_CALL)) point.returns.push_back(point.address);
      if (point.returns.size() > kDeepestCall) return doubt(at, "recursion");
      return reach({point.returns, *target}, state);
    }
  }

  void doubt(uint64_t address, const char* what) { complaints_.doubts.emplace(address, what); }

  const Image& image_;
  std::unordered_map<uint64_t, Instruction> code_;
  std::map<Point, State> states_;
  std::set<Point> pending_;
  Complaints complaints_;
};

}  // namespace

Analysis analyse(const Image& image) {
  Analyser analyser(image);
  const auto is_entry = [](const Image::Function& kernel) {
    return kernel.name.empty() || kernel.name.ends_with("() const");
  };
  // Any other function takes no descriptor, and is reached only through a call.
  for (const Image::Function& kernel : image.kernels) {
    if (is_entry(kernel)) analyser.follow(kernel.address);
  }
  return analyser.finish();
}

}  // namespace otro::audit
