#include "oram/pool.h"

#include "base/clock.h"

namespace otro::oram {
namespace {

constexpr size_t kAccessesAtOnce = 1024;

}  // namespace

size_t PoolShape::bytes_for(BlockShape blocks) const {
  return instances * Instance::bytes_for(blocks, epoch) + Stash::bytes_for(epoch, blocks.width);
}

Pool::Pool(const Blocks& blocks, PoolShape shape, Workers* workers, Counters& counters)
    : width_(blocks.width),
      shape_(shape),
      workers_(workers),
      counters_(counters),
      stash_(shape.epoch, blocks.count, blocks.width),
      members_(shape.instances) {
  for (Member& member : members_) {
    member.shared = std::make_shared<Rebuildable>();
    member.shared->instance = std::make_unique<Instance>(blocks, shape.epoch);
  }
}

Pool::~Pool() {
  for (size_t i = members_.size();
       i-- > 0;) {  // The later rebuilds are cancelled before they begin.
    Rebuildable& shared = *members_[(active_ + i) % members_.size()].shared;
    const std::scoped_lock lock(shared.mutex);
    shared.instance.reset();
  }
}

// The key is drawn here so that no worker holds one of OpenSSL's locks when the process forks.
void Pool::start_rebuild(Member& member) {
  if (member.is_ready || member.rebuild.valid()) return;
  member.shared->instance->draw_key();
  auto rebuild = [shared = member.shared, counters = &counters_] {
    const std::scoped_lock lock(shared->mutex);
    if (!shared->instance) return;
    const Stopwatch cpu(CLOCK_THREAD_CPUTIME_ID);
    shared->instance->shuffle();
    counters->rebuild_seconds += cpu.seconds();
    ++counters->rebuilds;
  };
  // A recorder sees its own thread alone.
  const bool in_line = workers_ == nullptr || ct::recorder != nullptr;
  member.rebuild = in_line ? std::async(std::launch::deferred, rebuild)
                           : workers_->submit(std::packaged_task<void()>(rebuild));
}

// A failed rebuild throws here. The member stays unready, and the next call tries with a new key.
void Pool::wait_for(Member& member) {
  if (member.is_ready) return;
  for (size_t i = 0; i < members_.size(); ++i)
    start_rebuild(members_[(active_ + i) % members_.size()]);
  member.rebuild.get();
  member.is_ready = true;
}

void Pool::wait_until_ready() {
  for (Member& member : members_) wait_for(member);
}

void Pool::retire_active() {
  Member& member = members_[active_];
  member.is_ready = false;
  stash_.clear();
  active_ = (active_ + 1) % members_.size();
}

void Pool::access(const ct::Word* indices, size_t count, ct::WordPlanes out) {
  ct::Words blocks(width_ * round_up(std::min(count, kAccessesAtOnce), ct::kVectorBytes));
  const ct::WordPlanes planes{blocks.data(), blocks.size() / width_, width_};
  for (size_t done = 0; done < count;) {
    Member& member = members_[active_];
    if (!member.is_ready) {
      const Stopwatch stall;
      wait_for(member);
      counters_.stall_seconds += stall.seconds();
    }
    if (stash_.size() == 0) ++counters_.epochs;
    const size_t batch = std::min({count - done, shape_.epoch - stash_.size(), kAccessesAtOnce});
    try {
      member.shared->instance->read(stash_, indices + done, batch, planes);
    } catch (...) {
      retire_active();  // The stash may now list accesses whose blocks it lacks.
      throw;
    }
    for (size_t word = 0; word < out.count; ++word) ct::copy(planes[word], batch, out[word] + done);
    done += batch;
    accesses_ += batch;
    if (stash_.size() < shape_.epoch) continue;
    retire_active();
    start_rebuild(member);
  }
}

void Pool::read(const ct::Word* indices, size_t count, ct::WordPlanes out) {
  access(indices, count, out);
  counters_.look_ups += count;
}

void Pool::end_request() {
  const ct::Words first_block(round_up(accesses_, shape_.pad_step) - accesses_);
  access(first_block.data(), first_block.size(), {});
  counters_.dummies += first_block.size();
}

}  // namespace otro::oram
