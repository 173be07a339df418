#include "measure/corpus.h"

#include "model/json.h"

namespace otro::measure {

void for_each_prompt(std::string_view json_lines, const std::string& field,
                     const std::function<void(std::string_view)>& visit) {
  simdjson::dom::parser parser;
  for (size_t number = 1; !json_lines.empty(); ++number) {
    std::string_view line = json_lines.substr(0, json_lines.find('\n'));
    json_lines.remove_prefix(std::min(line.size() + 1, json_lines.size()));
    line = without_byte_order_mark(line);
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    naming(join("line ", number), [&] {
      simdjson::dom::element record;
      if (!simdjson::validate_utf8(line)) fail("the file must be saved as UTF-8");
      if (parser.parse(line.data(), line.size()).get(record) != simdjson::SUCCESS) {
        fail("not one JSON object on one line");
      }
      visit(model::Json(record, "the record")[field].as<std::string_view>());
    });
  }
}

}  // namespace otro::measure
