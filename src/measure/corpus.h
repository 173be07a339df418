#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace otro::measure {

// Visits the string at `field` in each line of JSON. Errors give the line. It is not oblivious.
void for_each_prompt(std::string_view json_lines, const std::string& field,
                     const std::function<void(std::string_view)>& visit);

}  // namespace otro::measure
