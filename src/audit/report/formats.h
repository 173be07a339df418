#pragma once

#include "audit/audit.h"

namespace otro::audit {

std::string as_text(const Report& report);
std::string as_json(const Report& report);
std::string as_sarif(const Report& report);
std::string as_html(const Report& report);

// What the formats share.
std::string place_of(const Site& site);
std::string inputs_of(const Finding& finding);
// Well-formed UTF-8 on one line, with no control characters.
std::string printable(std::string_view text);
std::string percent(const std::optional<double>& share);
// An SVG element for each.
std::vector<std::string> draw(const std::vector<const Plot*>& plots);

}  // namespace otro::audit
