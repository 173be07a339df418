#include "audit/table/sample.h"

#include <cmath>

#include "base/fail.h"

namespace otro::audit {

void OramReader::leak(const char* kind, const Site& site, const std::string& detail) {
  result_.add({kind, site, {names_.back()}, join(work_, ": ", detail)});
}

void OramReader::on_epoch(const Event& event, const TracedTable& table, Sample& sample) {
  if (has_epochs_ && active_ != SIZE_MAX) {
    const size_t length = instances_[active_].reads;
    if (epoch_length_ == 0) epoch_length_ = length;
    if (length != epoch_length_) leak("rotation", table.site, "epochs differ in length");
  }
  active_ = event.table;
  Instance& instance = instances_[active_] = {std::vector<bool>(has_epochs_ ? table.entries : 0)};
  if (sample.epochs.size() == Sample::kMostEpochs) return;
  instance.epoch = sample.epochs.size();
  sample.epochs.push_back({event.table});
}

void OramReader::on_slot(const Event& event, const TracedTable& table, Sample& sample) {
  if (!instances_.contains(event.table)) on_epoch(event, table, sample);
  Instance& instance = instances_[event.table];
  const auto slot = static_cast<uint32_t>(event.offset * table.entries / table.bytes);
  if (has_epochs_) {
    if (instance.was_read[slot])
      leak("repeated slot", table.site, "a slot is read twice in an epoch");
    instance.was_read[slot] = true;
  }
  if (instance.reads++ < Sample::kMostSlotsOfEpoch && instance.epoch != SIZE_MAX) {
    sample.epochs[instance.epoch].slots.push_back(slot);
  }
  if (sample.slots.size() < Sample::kMostSlots) sample.slots.push_back(slot);
  if (request_reads_++ == 0) sample.site = slot_site_ = table.site;
}

void OramReader::end_rebuild() {
  if (!rebuild_site_) return;
  if (moves_.empty()) result_.doubt("a rebuild recorded no accesses");
  if (first_moves_.empty()) first_moves_ = moves_;
  if (moves_ != first_moves_) leak("rebuild", *rebuild_site_, "its addresses depend on the key");
  moves_.clear();
  rebuild_site_.reset();
}

void OramReader::end_request(const TraceHeader& header) {
  // Worked out here, and not taken from the code under audit.
  const auto step = static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(header.blocks))));
  if (has_epochs_ && header.work == name_of(Work::kEncode) && request_reads_ % step != 0) {
    leak("access count", slot_site_, join("it is not padded to a multiple of ", step));
  }
  request_reads_ = 0;
  if (!has_epochs_) instances_.clear();
}

OramTrace OramReader::read(const std::string& path, const std::string& name) {
  TraceReader reader(path);
  OramTrace trace{name};
  names_.push_back(name);
  work_ = reader.header.work;
  has_epochs_ = reader.header.engine != "path";
  instances_.clear();
  active_ = SIZE_MAX;
  for (Event event{}; reader.next(event);) {
    if (event.touch != ct::Touch::kMove) end_rebuild();
    if (event.touch == kEndOfRequest) {
      end_request(reader.header);
      continue;
    }
    const TracedTable& table = reader.tables[event.table];
    if (event.touch == ct::Touch::kEpoch) on_epoch(event, table, trace.samples[table.entries]);
    if (event.touch == ct::Touch::kSlot) on_slot(event, table, trace.samples[table.entries]);
    if (event.touch == ct::Touch::kRebuild || (event.touch == ct::Touch::kMove && moves_.empty())) {
      rebuild_site_ = table.site;
    }
    if (event.touch == ct::Touch::kMove) moves_.emplace_back(event.offset, event.size);
  }
  if (has_epochs_ && first_moves_.empty()) result_.doubt("no rebuild was recorded");
  return trace;
}

}  // namespace otro::audit
