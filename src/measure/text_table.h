#pragma once

#include <iomanip>
#include <string>
#include <vector>

#include "base/fail.h"

namespace otro::measure {

inline std::string fixed(double value, int decimals) {
  return join(std::fixed, std::setprecision(decimals), value);
}

// The first column is set left, and the others right.
inline std::string text_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - row[i].size(), ' ');
      text += i == 0 ? row[i] + gap : join("  ", gap, row[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace otro::measure
