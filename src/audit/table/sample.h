// What the statistics need from the trace of an ORAM.
#pragma once

#include "audit/table/trace_file.h"

namespace otro::audit {

// The reads of one instance under one key. For Path ORAM, those of one tree in one request.
struct Epoch {
  size_t instance;
  std::vector<uint32_t> slots = {};  // The first few.
};

// The reads of all the instances of one size.
struct Sample {
  static constexpr size_t kMostSlots = 1 << 17;
  static constexpr size_t kMostEpochs = 128;
  static constexpr size_t kMostSlotsOfEpoch = 512;

  Site site;
  std::vector<uint32_t> slots;
  std::vector<Epoch> epochs;
};

struct OramTrace {
  std::string name;
  std::map<uint64_t, Sample> samples = {};  // By the number of slots.
};

// Checks the rules that need no statistics as it reads: no slot twice in an epoch, epochs of one
// length, the same moves in every rebuild, and padding.
class OramReader {
 public:
  explicit OramReader(LevelResult& result) : result_(result) {}

  OramTrace read(const std::string& path, const std::string& name);

 private:
  struct Instance {
    std::vector<bool> was_read;
    size_t reads = 0;
    size_t epoch = SIZE_MAX;  // In the sample, if it is kept.
  };

  void on_epoch(const Event& event, const TracedTable& table, Sample& sample);
  void on_slot(const Event& event, const TracedTable& table, Sample& sample);
  void end_rebuild();
  void end_request(const TraceHeader& header);
  void leak(const char* kind, const Site& site, const std::string& detail);

  LevelResult& result_;
  std::vector<std::string> names_;
  std::string work_;
  bool has_epochs_ = false;
  std::map<size_t, Instance> instances_;
  size_t active_ = SIZE_MAX;
  size_t epoch_length_ = 0;
  size_t request_reads_ = 0;
  Site slot_site_;
  std::optional<Site> rebuild_site_;
  std::vector<std::pair<uint64_t, uint64_t>> moves_;
  std::vector<std::pair<uint64_t, uint64_t>> first_moves_;
};

}  // namespace otro::audit
