// The engines that keep keys and counters for each client.
#pragma once

#include "otro/tokenizer.h"

namespace otro {

enum class Engine : uint8_t {
  kScan,   // As a Tokenizer by itself: reveals only the sizes of what comes in and goes out.
  kPool,   // A rotating pool of square-root ORAMs. Also reveals piece lengths and merge positions.
  kSqrt,   // A baseline: one square-root ORAM, rebuilt in line. Reveals what kPool does.
  kPath,   // A baseline: Path ORAM. Reveals what kPool does.
  kPlain,  // Reveals everything. A baseline, and the control for leak checks.
};

struct EngineOptions {
  Engine engine = Engine::kPool;
  size_t pool_size = 0;       // Instances for encoding. Zero chooses by the size of the table.
  size_t epoch = 0;           // Accesses between an instance's rebuilds. Likewise.
  bool paper_preset = false;  // Chooses those two as the paper does.
  bool pad = true;  // Pads the number of accesses to a multiple of the table's square root.
  size_t memory_budget = size_t{4} << 30;  // For the ORAMs of all open sessions.
  size_t rebuild_threads = 1;
};

struct SessionStats {
  size_t look_ups = 0;  // In an ORAM.
  size_t dummies = 0;   // Accesses that only pad their number.
  size_t epochs = 0;
  size_t rebuilds = 0;
  double stall_seconds = 0;    // Spent waiting for a rebuild.
  double rebuild_seconds = 0;  // Of CPU time.
  size_t memory_bytes = 0;     // In the ORAMs built so far.
};

// One client's tokenizer. Copies are the same session, and calls on it take turns.
// A forked child starts it afresh, with new keys.
class Session : public Tokenizer {
 public:
  // Build the ORAMs for one direction now, so that the first request does not wait for them.
  void prepare_to_encode() const;
  void prepare_to_decode() const;
  SessionStats stats() const;

 private:
  friend class Sessions;
  Session(const Tokenizer& tokenizer, std::shared_ptr<SessionState> state);
};

// The open sessions of one tokenizer. They share only its public tables and the rebuild threads.
class Sessions {
 public:
  explicit Sessions(Tokenizer tokenizer, const EngineOptions& options = {});
  Sessions(Sessions&&) noexcept;
  Sessions& operator=(Sessions&&) noexcept;
  // Sessions that are still held stay open, and are wiped when their last copy ends.
  ~Sessions();

  // The client's session, new unless it is open already. Throws if it would pass the memory budget.
  Session open(const std::string& client_id);
  // Wipes it, after any call that is under way. Later calls on it throw.
  void close(const std::string& client_id);

  // What each session counts against the budget: its ORAMs for both directions.
  size_t bytes_per_session() const;

 private:
  struct Registry;
  std::unique_ptr<Registry> registry_;
};

}  // namespace otro
