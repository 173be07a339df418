#include "format/id_reader.h"

namespace otro::format {

using namespace ct;

namespace {

// Keeps -1 and 0 from being holes.
constexpr uint32_t kItemBias = 2;
// Above every id, and small enough to take another digit.
constexpr uint32_t kTooLarge = 1 << 28;

// Returns whether the byte is a fault.
OTRO_INLINE Mask take(IdReader::TextState& state, Word byte, Word& item) {
  const Mask is_digit = byte - '0' < 10U;
  const Mask is_minus = equal(byte, '-');
  const Mask is_comma = equal(byte, ',');
  const Mask opens = equal(byte, '[');
  const Mask closes = equal(byte, ']');
  const Mask is_space = equal(byte, ' ') | (byte - '\t' < 5U);

  const Mask ends = (state.in_number | state.negative) & ~is_digit;
  const Mask bad_negative = ends & state.negative & ~equal(state.value, 1U);
  item = when(ends, kItemBias + select(state.negative, UINT32_MAX, state.value));
  state.comma_allowed = state.comma_allowed | ends;

  const Mask fits = is_digit | (is_minus & ~ends) | (is_comma & state.comma_allowed) |
                    (opens & ~state.started) | (closes & state.open);
  const Mask fault = bad_negative | ~(is_space | (fits & ~state.closed));

  state.value = when(is_digit, min(state.value * 10U + (byte - '0'), kTooLarge));
  state.in_number = is_digit;
  state.negative = is_minus | (state.negative & is_digit);
  state.comma_allowed = state.comma_allowed & ~is_comma;
  state.started = state.started | ~is_space;
  state.open = (state.open | opens) & ~closes;
  state.closed = state.closed | closes;
  return fault;
}

}  // namespace

OTRO_KERNEL(ParseIds) {
  IdReader::TextState now = *state;
  Word first_fault = UINT32_MAX;
  const auto note = [&](Mask fault, size_t position) {
    first_fault = min(first_fault, select(fault, static_cast<uint32_t>(position), UINT32_MAX));
  };
  for (size_t i = 0; i < size; ++i) note(take(now, text[i], items[i]), i);
  if (is_last) note(take(now, ' ', items[size]) | now.open, size);
  now.first_fault = first_fault;
  *state = now;
}

OTRO_KERNEL(ItemsToIds) {
  for (size_t i = 0; i < size; ++i) items[i] = items[i] - kItemBias;
}

}  // namespace otro::format
