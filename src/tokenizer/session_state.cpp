#include "tokenizer/session_state.h"

#include "base/fail.h"

namespace otro {

void SessionState::close() {
  const std::scoped_lock lock(orams().mutex);
  is_closed_ = true;
  for (auto& memory : orams().memories) memory.reset();
}

SessionStats SessionState::stats() {
  const std::scoped_lock lock(orams().mutex);
  const oram::Counters& counters = orams().counters;
  SessionStats stats{counters.look_ups, counters.dummies,       counters.epochs,
                     counters.rebuilds, counters.stall_seconds, counters.rebuild_seconds};
  for (const Direction direction : {Direction::kEncode, Direction::kDecode}) {
    if (orams().memories[static_cast<size_t>(direction)])
      stats.memory_bytes += plan_->bytes(direction);
  }
  return stats;
}

Lease::Lease(SessionState* session)
    : session_(session),
      engine_(session == nullptr ? Engine::kScan : session->plan_->options().engine) {
  if (session == nullptr) return;
  if (session->plan_->has_orams()) lock_ = std::unique_lock(session->orams().mutex);
  if (session->is_closed_) fail("this session is closed");
}

oram::Memory& Lease::memory(Direction direction) {
  auto& memory = session_->orams().memories[static_cast<size_t>(direction)];
  if (!memory) memory = session_->plan_->make_memory(direction, session_->orams().counters);
  return *memory;
}

oram::Table& Lease::table() {
  const Compiled& compiled = session_->plan_->compiled();
  if (engine_ == Engine::kPlain) return compiled.plain_table();
  return table_.emplace(compiled.hashed_entries(), memory(Direction::kEncode));
}

void Lease::end_request() {
  if (table_) memory(Direction::kEncode).end_request();
}

decode::Access Lease::decoding() {
  if (engine_ == Engine::kPlain) return {ct::gather_unprotected, ct::gather_unprotected};
  return {.blocks = is_scan() ? nullptr : &memory(Direction::kDecode)};
}

void Lease::prepare(Direction direction) {
  if (lock_) memory(direction).wait_until_ready();
  if (engine_ == Engine::kPlain && direction == Direction::kEncode) table();
}

}  // namespace otro
