#pragma once

#include "tokenizer/plan.h"

namespace otro {

class SessionState {
 public:
  explicit SessionState(std::shared_ptr<Plan> plan) : plan_(std::move(plan)) {}

  void close();
  SessionStats stats();

 private:
  friend class Lease;

  struct Orams {
    std::mutex mutex;
    oram::Counters counters{};
    std::unique_ptr<oram::Memory> memories[2];  // By Direction.
  };
  Orams& orams() { return orams_.get(std::make_unique<Orams>); }

  std::shared_ptr<Plan> plan_;
  std::atomic<bool> is_closed_ = false;
  PerProcess<Orams> orams_;
};

// One call's use of a session. With no session, the engine is scan.
class Lease {
 public:
  explicit Lease(SessionState* session);

  bool is_scan() const { return engine_ == Engine::kScan; }
  // For the merge loop.
  oram::Table& table();
  // Pads the number of look-ups made in that table.
  void end_request();
  decode::Access decoding();
  void prepare(Direction direction);

 private:
  oram::Memory& memory(Direction direction);

  SessionState* session_;
  Engine engine_;
  std::unique_lock<std::mutex> lock_;
  std::optional<oram::HashedTable> table_;
};

}  // namespace otro
