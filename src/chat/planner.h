#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/coprocess.h"
#include "base/fork_safe.h"
#include "chat/plan.h"

namespace otro::chat {

// Has Jinja2, in a Python process that never sees a secret, turn the shape of a chat into a plan,
// and remembers the plans. Threads can share it, and a forked child starts a process of its own.
class Planner {
 public:
  // `config` is a JSON object and `control_tokens` a JSON array. `python` may be empty.
  Planner(const std::string& python, std::string_view config, std::string_view control_tokens);

  // `request` is one line of JSON, for jinja/otro_serve.py.
  std::shared_ptr<const Plan> plan_for(const std::string& request);

 private:
  struct State {
    std::mutex plans_mutex;
    std::map<std::string, std::shared_ptr<const Plan>> plans;
    size_t plan_bytes = 0;
    std::mutex process_mutex;
    std::optional<Coprocess> process;
  };
  std::string ask(State& state, const std::string& request) const;

  std::string python_;
  std::string setup_;
  bool reads_clock_;
  std::unique_ptr<PerProcess<State>> state_ = std::make_unique<PerProcess<State>>();
};

}  // namespace otro::chat
