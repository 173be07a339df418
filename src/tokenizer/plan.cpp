#include "tokenizer/plan.h"

#include "base/fail.h"
#include "oram/path_oram.h"
#include "oram/sizing.h"

namespace otro {
namespace {

constexpr size_t kDecodingInstances = 2;
constexpr size_t kMaxInstances = 4096;
constexpr size_t kMaxRebuildThreads = 256;

}  // namespace

Plan::Plan(Tokenizer tokenizer, const EngineOptions& options)
    : tokenizer_(std::move(tokenizer)), options_(options) {
  if (options.epoch > oram::kMaxEpoch) fail("an epoch is at most ", oram::kMaxEpoch, " accesses");
  if (options.pool_size > kMaxInstances) fail("a pool has at most ", kMaxInstances, " instances");
  if (options.rebuild_threads == 0 || options.rebuild_threads > kMaxRebuildThreads) {
    fail("rebuild_threads must be from 1 to ", kMaxRebuildThreads);
  }
}

oram::BlockShape Plan::block_shape(Direction direction) const {
  if (direction == Direction::kDecode) return compiled().decoder.texts().block_shape();
  return oram::HashedEntries::shape_for(compiled().merge.entry_count());
}

oram::PoolShape Plan::pool_shape(Direction direction) const {
  const oram::BlockShape blocks = block_shape(direction);
  const size_t root = oram::square_root_of(blocks);
  oram::PoolShape shape{options_.pool_size, options_.epoch, options_.pad ? root : 1};
  if (shape.epoch == 0) shape.epoch = options_.paper_preset ? root : oram::best_epoch(blocks);
  if (shape.instances == 0) {
    shape.instances = options_.paper_preset
                          ? oram::paper_instances(compiled().id_count + compiled().merge_count)
                          : oram::enough_instances(blocks, shape.epoch);
  }
  if (direction == Direction::kDecode) shape.instances = kDecodingInstances;
  if (options_.engine == Engine::kSqrt) shape.instances = 1;
  return shape;
}

size_t Plan::bytes(Direction direction) const {
  if (!has_orams()) return 0;
  if (options_.engine == Engine::kPath) return oram::PathOram::bytes_for(block_shape(direction));
  return pool_shape(direction).bytes_for(block_shape(direction));
}

std::unique_ptr<oram::Memory> Plan::make_memory(Direction direction, oram::Counters& counters) {
  const oram::Blocks& blocks = direction == Direction::kEncode
                                   ? compiled().hashed_entries().blocks()
                                   : compiled().token_blocks();
  if (options_.engine == Engine::kPath) return std::make_unique<oram::PathOram>(blocks, counters);
  const auto make_workers = [this] { return std::make_unique<Workers>(options_.rebuild_threads); };
  Workers* workers = options_.engine == Engine::kPool ? &workers_.get(make_workers) : nullptr;
  return std::make_unique<oram::Pool>(blocks, pool_shape(direction), workers, counters);
}

}  // namespace otro
