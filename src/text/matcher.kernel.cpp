#include "text/matcher.h"

#include "text/cell_vector.h"

namespace otro::text {

OTRO_KERNEL(MakeSymbols) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 symbol = unless(are_continuations(load(cells + i)), load(values + i) + splat32(1));
    const auto goes_on = continue_piece(load(cells + i + restart_lookahead));
    store(symbol | unless(goes_on, splat32(lookup::Automaton::kRestart)), values + i);
  }
}

}  // namespace otro::text
