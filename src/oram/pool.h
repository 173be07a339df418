#pragma once

#include "base/workers.h"
#include "oram/instance.h"

namespace otro::oram {

struct PoolShape {
  size_t instances = 0;
  size_t epoch = 0;
  size_t pad_step = 1;  // A request ends on a multiple of this many accesses.

  size_t bytes_for(BlockShape blocks) const;
};

// Independently keyed square-root ORAMs that serve an epoch each, in turn. Which one serves an
// access depends on the number of accesses before it, and on nothing else.
class Pool final : public Memory {
 public:
  // Without `workers`, an instance is rebuilt in line when its turn comes.
  Pool(const Blocks& blocks, PoolShape shape, Workers* workers, Counters& counters);
  ~Pool() override;

  void read(const ct::Word* indices, size_t count, ct::WordPlanes out) override;
  void end_request() override;
  void wait_until_ready() override;

 private:
  // Shared with its rebuild, which may still be queued when the pool ends.
  struct Rebuildable {
    std::mutex mutex;
    std::unique_ptr<Instance> instance;
  };
  struct Member {
    std::shared_ptr<Rebuildable> shared;
    std::future<void> rebuild;
    bool is_ready = false;
  };

  void start_rebuild(Member& member);
  void wait_for(Member& member);
  void access(const ct::Word* indices, size_t count, ct::WordPlanes out);
  void retire_active();

  size_t width_;
  PoolShape shape_;
  Workers* workers_;
  Counters& counters_;
  Stash stash_;  // The active member's.
  std::vector<Member> members_;
  size_t active_ = 0;
  size_t accesses_ = 0;
};

}  // namespace otro::oram
