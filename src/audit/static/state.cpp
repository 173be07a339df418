#include "audit/static/state.h"

#include <algorithm>

namespace otro::audit {
namespace {

constexpr size_t kUntracked = SIZE_MAX;

size_t index_of(ZydisRegister name) {
  const ZydisRegister whole = widest(name);
  const auto id = static_cast<uint8_t>(ZydisRegisterGetId(whole));
  switch (ZydisRegisterGetClass(whole)) {
    case ZYDIS_REGCLASS_GPR64:
      return id;
    case ZYDIS_REGCLASS_ZMM:
      return 16 + id;
    case ZYDIS_REGCLASS_MASK:
      return 48 + id;
    default:
      return kUntracked;
  }
}

// The bytes of its register that a name covers.
uint8_t bytes_of(ZydisRegister name) {
  if (name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH) return 0b10;
  return static_cast<uint8_t>((1U << std::min<size_t>(bytes_in(name), 8)) - 1);
}

// The bytes of the word at `word` that lie in [offset, offset + size).
uint8_t overlap(int64_t word, int64_t offset, size_t size) {
  const int64_t first = std::max<int64_t>(offset - word, 0);
  const int64_t end = std::min<int64_t>(offset + static_cast<int64_t>(size) - word, 8);
  return static_cast<uint8_t>((1U << end) - (1U << first));
}

Value with_bytes(Value old, uint8_t bytes, bool is_secret) {
  return {static_cast<uint8_t>(is_secret ? old.secret_bytes | bytes : old.secret_bytes & ~bytes)};
}

}  // namespace

bool is_tracked(ZydisRegister name) { return index_of(name) != kUntracked; }

Value either(Value a, Value b) {
  const auto secret_bytes = static_cast<uint8_t>(a.secret_bytes | b.secret_bytes);
  if (a.kind == b.kind && a.number == b.number) return {secret_bytes, a.kind, a.number};
  if (!a.may_be_on_stack()) std::swap(a, b);
  if (!a.may_be_on_stack()) return {secret_bytes};
  return {secret_bytes, Value::kStackArray, a.number};
}

Value sum(Value a, Value b) {
  if (b.may_be_on_stack() || b.kind == Value::kInDescriptor || a.kind == Value::kNumber)
    std::swap(a, b);
  Value result = Value::of(a.is_secret() || b.is_secret());
  if (a.kind == Value::kInDescriptor) return {result.secret_bytes, a.kind};
  if (b.kind == Value::kNumber && a.kind != Value::kOther) {
    return {result.secret_bytes, a.kind, a.number + b.number};
  }
  if (a.may_be_on_stack()) return {result.secret_bytes, Value::kStackArray, a.number};
  return result;
}

Value difference(Value a, Value b) {
  if (b.kind == Value::kNumber) return sum(a, Value::known(Value::kNumber, -b.number));
  const Value result = Value::of(a.is_secret() || b.is_secret());
  return b.may_be_on_stack() || b.kind == Value::kInDescriptor ? result : sum(a, result);
}

State State::at_entry() {
  State state;
  // Any other alignment would move the locals, but not change which of them overlap.
  state.set(ZYDIS_REGISTER_RSP, Value::known(Value::kOnStack, -8));
  state.set(ZYDIS_REGISTER_RDI, Value::known(Value::kInDescriptor, 0));
  state.secret_flags &= ~ZYDIS_CPUFLAG_DF;
  return state;
}

bool State::widen(const State& other) {
  bool changed = (other.secret_flags & ~secret_flags) != 0;
  secret_flags |= other.secret_flags;
  const auto widen_value = [&](Value& mine, Value theirs) {
    const Value both = either(mine, theirs);
    changed |= both != mine;
    mine = both;
  };
  for (size_t i = 0; i < kRegisters; ++i) widen_value(registers_[i], other.registers_[i]);
  for (const auto& [word, value] : other.stack_) {
    if (value.may_be_on_stack()) stack_.try_emplace(word);
  }
  for (auto& [word, value] : stack_) widen_value(value, other.load_stack(word, 8));
  std::erase_if(stack_, [](const auto& word) { return word.second == Value(); });
  return changed;
}

Value State::get(ZydisRegister name) const {
  const Value whole = registers_[index_of(name)];
  if (bytes_in(name) >= 8) return whole;
  if (whole.kind == Value::kNumber && bytes_in(name) == 4) {
    return Value::known(Value::kNumber, static_cast<uint32_t>(whole.number));
  }
  if (bytes_in(name) == 4) return {static_cast<uint8_t>(whole.secret_bytes & bytes_of(name))};
  return Value::of((whole.secret_bytes & bytes_of(name)) != 0);
}

void State::set(ZydisRegister name, Value value) {
  Value& whole = registers_[index_of(name)];
  if (bytes_in(name) >= 8) {
    whole = value;
    if (bytes_in(name) > 8 && value.is_secret()) whole.secret_bytes = Value::kAllBytes;
  } else if (bytes_in(name) < 4) {
    whole = with_bytes(whole, bytes_of(name), value.is_secret());
  } else if (value.kind == Value::kNumber) {
    whole = Value::known(Value::kNumber, static_cast<uint32_t>(value.number));
  } else {
    whole = {static_cast<uint8_t>(value.secret_bytes & bytes_of(name))};
  }
}

Value State::load_stack(int64_t offset, size_t size) const {
  Value all = Value::of(false);
  for (int64_t word = offset & ~7; word < offset + static_cast<int64_t>(size); word += 8) {
    const auto found = stack_.find(word);
    const Value value = found == stack_.end() ? Value() : found->second;
    if (word == offset && size == 8) return value;
    if ((value.secret_bytes & overlap(word, offset, size)) != 0) all = either(all, Value());
    if (size > 8 && value.may_be_on_stack()) all = either(all, value);
  }
  return all;
}

void State::store_stack(int64_t offset, size_t size, Value value) {
  for (int64_t word = offset & ~7; word < offset + static_cast<int64_t>(size); word += 8) {
    Value& old = stack_[word];
    const bool is_whole = word == offset && size == 8;
    old = is_whole ? value : with_bytes(old, overlap(word, offset, size), value.is_secret());
    if (size > 8 && value.may_be_on_stack()) old = either(old, value);
    if (old == Value()) stack_.erase(word);
  }
}

void State::store_stack_array(int64_t offset, Value value) {
  for (auto word = stack_.lower_bound(offset & ~7); word != stack_.end(); ++word) {
    word->second = either(word->second, value);
  }
}

}  // namespace otro::audit
