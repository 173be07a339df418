#include "measure/corpus.h"

#include "model/json.h"

namespace otro::measure {

void for_each_prompt(std::string_view json_lines, const std::string& field,
                     const std::function<void(std::string_view)>& visit) {
  simdjson::dom::parser parser;
  for (size_t number = 1; !json_lines.empty(); ++number) {
    const std::string_view line = json_lines.substr(0, json_lines.find('\n'));
    json_lines.remove_prefix(std::min(line.size() + 1, json_lines.size()));
    naming(join("line ", number), [&] {
      const auto record = model::parse_record(parser, line);
      if (record) visit((*record)[field].as<std::string_view>());
    });
  }
}

}  // namespace otro::measure
