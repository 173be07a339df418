#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "otro/session.h"

namespace otro::measure {

// In the order of the enumeration.
inline const std::vector<std::string> kEngineNames = {"scan", "pool", "sqrt", "path", "plain"};

inline Engine engine_named(const std::string& name) {
  return static_cast<Engine>(std::ranges::find(kEngineNames, name) - kEngineNames.begin());
}

}  // namespace otro::measure
