#include "oram/plain_table.h"

#include "ct/declassify.h"

namespace otro::oram {
namespace {

uint64_t key_of(uint32_t left, uint32_t right) { return uint64_t{left} << 32 | right; }

}  // namespace

PlainTable::PlainTable(std::span<const Entry> entries) {
  ids_and_ranks_.reserve(entries.size());
  for (const Entry& entry : entries) {
    ids_and_ranks_[key_of(entry.left, entry.right)] = {entry.id, entry.rank};
  }
}

void PlainTable::look_up(std::span<LookUp> batch) {
  for (LookUp& query : batch) {
    const auto found =
        ids_and_ranks_.find(key_of(ct::declassify(query.left, ct::Reason::kUnprotected),
                                   ct::declassify(query.right, ct::Reason::kUnprotected)));
    const bool hit = found != ids_and_ranks_.end();
    query.id = hit ? found->second.first : 0;
    query.rank = hit ? found->second.second : LookUp::kMiss;
  }
}

}  // namespace otro::oram
