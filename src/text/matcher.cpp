#include "text/matcher.h"

#include "text/regex/bimachine.h"
#include "text/utf8.h"

namespace otro::text {

Matcher::Matcher(const regex::Node& pattern, bool space_is_marker) {
  regex::Program program(pattern, space_is_marker);
  const regex::Bimachine machine(program);
  classes_ = lookup::SparseMap(std::move(program.class_of));
  backward_ = lookup::Automaton(machine.backward);
  forward_ = lookup::Automaton(machine.forward);
  can_match_ = machine.can_match;
}

ct::Words Matcher::find(const Cells& cells, size_t threads) const {
  ct::Words values = decode_utf8(cells);
  classes_.look_up(values.data(), values.size(), values.data(), threads);
  ct::run(MakeSymbols{cells.data(), cells.size(), 1, values.data()});
  backward_.run_backward(values);
  ct::run(MakeSymbols{cells.data(), cells.size(), 0, values.data()});
  forward_.run_forward(values);
  return values;
}

regex::Node parse_pattern(const model::SearchPattern& pattern) {
  return pattern.is_regex ? regex::parse(pattern.text, pattern.syntax)
                          : regex::literal(pattern.text);
}

}  // namespace otro::text
