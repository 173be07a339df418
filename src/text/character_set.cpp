#include "text/character_set.h"

#include <algorithm>
#include <iterator>

#include "base/fail.h"
#include "base/public_text.h"
#include "model/spec.h"

namespace otro::text {
namespace {

struct NamedSet {
  std::string_view name;
  std::initializer_list<char32_t> bounds;
};

const NamedSet kSets[] = {
#include "text/unicode/sets.inc"
};

}  // namespace

CharacterSet CharacterSet::named(std::string_view name) {
  CharacterSet found;
  for (const NamedSet& set : kSets) {
    if (set.name == name || (set.name.size() == 2 && set.name.substr(0, 1) == name)) {
      found = found | CharacterSet{set.bounds};
    }
  }
  if (found.bounds.empty()) refuse("the regex property ", in_quotes(name));
  return found;
}

bool CharacterSet::contains(char32_t point) const {
  return (std::ranges::upper_bound(bounds, point) - bounds.begin()) % 2 == 1;
}

CharacterSet CharacterSet::operator|(const CharacterSet& other) const {
  std::vector<char32_t> edges;
  std::ranges::set_union(bounds, other.bounds, std::back_inserter(edges));
  CharacterSet result;
  for (const char32_t edge : edges) {
    const bool was_inside = result.bounds.size() % 2 == 1;
    if ((contains(edge) || other.contains(edge)) != was_inside) result.bounds.push_back(edge);
  }
  return result;
}

CharacterSet CharacterSet::operator~() const {
  const char32_t everything[] = {0, kCodePointLimit};
  CharacterSet result;
  std::ranges::set_symmetric_difference(bounds, everything, std::back_inserter(result.bounds));
  return result;
}

CharacterSet CharacterSet::with_space_as_marker() const {
  return contains(to_code_points(model::kSpaceMarker)[0]) ? *this | of(' ') : ~(~*this | of(' '));
}

void CharacterSet::mark(std::vector<uint32_t>& values, uint32_t bits) const {
  if (!bounds.empty() && bounds.back() > values.size()) values.resize(bounds.back());
  for (size_t i = 0; i < bounds.size(); i += 2) {
    for (char32_t point = bounds[i]; point < bounds[i + 1]; ++point) values[point] |= bits;
  }
}

}  // namespace otro::text
