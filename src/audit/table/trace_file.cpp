#include "audit/table/trace_file.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "audit/common/context.h"
#include "base/fail.h"
#include "base/public_text.h"

namespace otro::audit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capacity, bytes, ids)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, function, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedTable, first, bytes, entries, site)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceHeader, engine, work, tokenizer_sha256, vector_path,
                                   capacity, requests, blocks)

namespace {

constexpr std::string_view kMagic = "otro-trace ";
constexpr std::string_view kVersion = "1";
constexpr size_t kLongestLine = 4096;
constexpr size_t kMostTables = 1 << 16;
constexpr uint64_t kLargestTable = uint64_t{1} << 32;

void append_hex(std::string& text, uint64_t number) {
  char digits[16];
  text += ' ';
  text.append(digits, std::to_chars(digits, std::end(digits), number, 16).ptr);
}

bool take_hex(std::string_view& text, uint64_t& number) {
  if (!text.starts_with(' ')) return false;
  const auto [end, error] = std::from_chars(text.begin() + 1, text.end(), number, 16);
  text = {end, text.end()};
  return error == std::errc();
}

}  // namespace

TraceWriter::TraceWriter(const File& file, const TraceHeader& header)
    : file_(file), text_(join(kMagic, kVersion, "\n", nlohmann::json(header), "\n")) {
  ct::recorder = this;
}

TraceWriter::~TraceWriter() { ct::recorder = nullptr; }

size_t TraceWriter::number_of(const ct::Region& region) {
  const auto [entry, is_new] =
      numbers_.try_emplace({region.first, region.bytes, region.place.line}, numbers_.size());
  if (is_new) {
    const Site site{region.place.function, source_name(region.place.file), region.place.line};
    const TracedTable table{reinterpret_cast<uintptr_t>(region.first), region.bytes, region.entries,
                            site};
    text_ += join("T ", nlohmann::json(table), "\n");
  }
  return entry->second;
}

void TraceWriter::on_touch(ct::Touch touch, const ct::Region& region, const void* address,
                           size_t size) {
  // Other sorts work on a request's own buffers, which are no tables.
  if (touch != ct::Touch::kMove) in_rebuild_ = touch == ct::Touch::kRebuild;
  if ((touch == ct::Touch::kMove && !in_rebuild_) || region.bytes == 0) return;
  const size_t table = number_of(region);
  text_ += static_cast<char>(touch);
  for (const uint64_t number : {table, reinterpret_cast<uintptr_t>(address), size})
    append_hex(text_, number);
  text_ += '\n';
  if (text_.size() > 1 << 16) file_.write(std::exchange(text_, {}));
}

void TraceWriter::end_request() { file_.write(std::exchange(text_, {}) + "Q\n"); }

bool TraceReader::is_trace(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(16, '\0');
  std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  return without_byte_order_mark(start).starts_with(kMagic);
}

TraceReader::TraceReader(const std::string& path) : path_(path), file_(path) {
  if (!next_line() || without_byte_order_mark(line_) != join(kMagic, kVersion)) {
    fail_here("this otro reads traces of version 1 only");
  }
  try {
    next_line();
    header = nlohmann::json::parse(line_);
  } catch (const nlohmann::json::exception&) {
    fail_here("the header is damaged");
  }
}

void TraceReader::fail_here(std::string_view cause) const {
  fail(path_, ": line ", line_number_, ": ", cause);
}

// Skips empty lines, and spaces and CR at the end of one.
bool TraceReader::next_line() {
  char line[kLongestLine];
  for (line_.clear(); line_.empty(); line_.erase(line_.find_last_not_of(" \t\r") + 1)) {
    ++line_number_;
    if (!file_.getline(line, sizeof line)) {
      if (!file_.eof()) fail_here("it is too long");
      return false;
    }
    line_ = line;
  }
  return true;
}

void TraceReader::add_table(std::string_view json) try {
  const TracedTable& table = tables.emplace_back(nlohmann::json::parse(json));
  if (table.entries == 0 || table.bytes < table.entries || table.bytes > kLargestTable ||
      tables.size() > kMostTables) {
    fail_here("no such table can exist");
  }
} catch (const nlohmann::json::exception&) {
  fail_here("the table is damaged");
}

bool TraceReader::next(Event& event) {
  while (next_line() && line_[0] == 'T') add_table(std::string_view(line_).substr(1));
  if (line_.empty()) {
    if (requests_ < header.requests) fail_here("the trace is cut short");
    return false;
  }
  if (requests_ == header.requests) fail_here("there is more after the last request");
  event = {static_cast<ct::Touch>(line_[0]), 0, 0, 0};
  if (line_ == "Q") {
    ++requests_;
    return true;
  }
  std::string_view rest = std::string_view(line_).substr(1);
  uint64_t address = 0;
  if (!std::string_view("SROPEBM").contains(line_[0]) || !take_hex(rest, event.table) ||
      !take_hex(rest, address) || !take_hex(rest, event.size) || !rest.empty() ||
      event.table >= tables.size()) {
    fail_here("this is no access");
  }
  const TracedTable& table = tables[event.table];
  event.offset = address - table.first;
  if (event.offset >= table.bytes || event.size > table.bytes - event.offset) {
    fail_here("the access is outside its table");
  }
  return true;
}

}  // namespace otro::audit
