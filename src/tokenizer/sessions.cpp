#include <map>

#include "base/fail.h"
#include "tokenizer/session_state.h"

namespace otro {

Session::Session(const Tokenizer& tokenizer, std::shared_ptr<SessionState> state)
    : Tokenizer(tokenizer) {
  session_ = std::move(state);
}

void Session::prepare_to_encode() const { Lease(session_.get()).prepare(Direction::kEncode); }
void Session::prepare_to_decode() const { Lease(session_.get()).prepare(Direction::kDecode); }
SessionStats Session::stats() const { return session_->stats(); }

struct Sessions::Registry {
  std::shared_ptr<Plan> plan;
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<SessionState>> open;
};

Sessions::Sessions(Tokenizer tokenizer, const EngineOptions& options)
    : registry_(std::make_unique<Registry>()) {
  registry_->plan = std::make_shared<Plan>(std::move(tokenizer), options);
}
Sessions::Sessions(Sessions&&) noexcept = default;
Sessions& Sessions::operator=(Sessions&&) noexcept = default;
Sessions::~Sessions() = default;

size_t Sessions::bytes_per_session() const {
  return registry_->plan->bytes(Direction::kEncode) + registry_->plan->bytes(Direction::kDecode);
}

Session Sessions::open(const std::string& client_id) {
  auto& [plan, mutex, open] = *registry_;
  const std::scoped_lock lock(mutex);
  if (!open.contains(client_id)) {
    const size_t budget = plan->options().memory_budget;
    if ((open.size() + 1) * bytes_per_session() > budget) {
      fail("a session needs ", bytes_per_session(), " bytes, and with ", open.size(),
           " open that is over the memory budget of ", budget);
    }
    open.emplace(client_id, std::make_shared<SessionState>(plan));
  }
  return {plan->tokenizer(), open.at(client_id)};
}

void Sessions::close(const std::string& client_id) {
  std::unique_lock lock(registry_->mutex);
  const auto entry = registry_->open.extract(client_id);
  lock.unlock();  // Closing may wait for a long call, and other clients must not.
  if (entry) entry.mapped()->close();
}

}  // namespace otro
