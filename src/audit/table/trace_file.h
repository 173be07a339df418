// The file that `otro trace` writes. docs/traces.md describes it.
#pragma once

#include <fstream>
#include <map>

#include "audit/common/job.h"
#include "audit/common/result.h"
#include "ct/recorder.h"

namespace otro::audit {

struct TraceHeader {
  bool operator==(const TraceHeader&) const = default;

  std::string engine;
  std::string work;
  std::string tokenizer_sha256;
  std::string vector_path;
  Capacity capacity;
  uint64_t requests = 0;
  uint64_t blocks = 0;  // In the ORAM, if there is one.
};

struct TracedTable {
  uint64_t first;
  uint64_t bytes;
  uint64_t entries;
  Site site;
};

constexpr auto kEndOfRequest = static_cast<ct::Touch>('Q');

struct Event {
  ct::Touch touch;
  size_t table;
  uint64_t offset;
  uint64_t size;
};

// Writes this thread's table accesses for as long as it lives.
class TraceWriter final : public ct::Recorder {
 public:
  TraceWriter(const File& file, const TraceHeader& header);
  ~TraceWriter() override;

  void on_touch(ct::Touch touch, const ct::Region& region, const void* address,
                size_t size) override;
  void end_request();

 private:
  size_t number_of(const ct::Region& region);

  const File& file_;
  std::string text_;
  std::map<std::tuple<const void*, size_t, int>, size_t> numbers_;
  bool in_rebuild_ = false;
};

// Reads one event at a time. Its errors name the file.
class TraceReader {
 public:
  static bool is_trace(const std::string& path);
  explicit TraceReader(const std::string& path);

  bool next(Event& event);

  TraceHeader header;
  std::vector<TracedTable> tables;  // Those seen so far.

 private:
  bool next_line();
  [[noreturn]] void fail_here(std::string_view cause) const;
  void add_table(std::string_view json);

  std::string path_;
  std::ifstream file_;
  std::string line_;
  size_t line_number_ = 0;
  uint64_t requests_ = 0;
};

}  // namespace otro::audit
