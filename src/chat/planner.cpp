#include "chat/planner.h"

#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::chat {
namespace {

constexpr size_t kMaxPlanBytes = 16 << 20;
constexpr std::string_view kClockFunction = "strftime_now";

constexpr const char* kStartScript =
#include "start.inc"
    ;
// Each imports only those before it.
constexpr std::pair<const char*, const char*> kModules[] = {
    {
        "otro_steps",
#include "otro_steps.inc"
    },
    {
        "otro_values",
#include "otro_values.inc"
    },
    {
        "otro_compiler",
#include "otro_compiler.inc"
    },
    {
        "otro_environment",
#include "otro_environment.inc"
    },
    {
        "otro_serve",
#include "otro_serve.inc"
    },
};

// A virtual environment has its Python beside the otro command.
std::string find_python(const std::string& given) {
  if (const char* name = std::getenv("OTRO_PYTHON"); name != nullptr && *name != '\0') return name;
  if (!given.empty()) return given;
  std::error_code ignored;
  const auto beside = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  return std::filesystem::exists(beside / "python3", ignored) ? beside / "python3"
                                                              : "/usr/bin/python3";
}

}  // namespace

Planner::Planner(const std::string& python, std::string_view config,
                 std::string_view control_tokens)
    : python_(find_python(python)), reads_clock_(config.contains(kClockFunction)) {
  std::string modules;
  for (const auto& [name, source] : kModules) {
    modules += join(modules.empty() ? "" : ",", in_quotes(name), ":", in_quotes(source));
  }
  setup_ = join(R"({"modules":{)", modules, R"(},"config":)", config, R"(,"control_tokens":)",
                control_tokens, "}\n");
}

std::string Planner::ask(State& state, const std::string& request) const {
  const std::scoped_lock lock(state.process_mutex);
  std::optional<std::string> answer;
  if (state.process) answer = state.process->ask(request);
  if (!answer) {
    naming(join("chats need Python 3.10 or later with Jinja2 (see OTRO_PYTHON); ", python_), [&] {
      answer = state.process.emplace(std::vector<std::string>{python_, "-c", kStartScript})
                   .ask(setup_ + request);
      if (!answer) fail("it ended without an answer");
    });
  }
  return answer.value_or("");
}

std::shared_ptr<const Plan> Planner::plan_for(const std::string& request) {
  State& state = state_->get(std::make_unique<State>);
  const bool is_dated = reads_clock_ || request.contains(kClockFunction);
  const std::string key = is_dated ? request + std::to_string(std::time(nullptr)) : request;
  std::unique_lock lock(state.plans_mutex);
  if (const auto found = state.plans.find(key); found != state.plans.end()) return found->second;
  lock.unlock();

  const std::string answer = ask(state, request);
  auto plan = std::make_shared<const Plan>(parse_plan(answer));
  lock.lock();
  state.plan_bytes += key.size() + answer.size();
  if (state.plan_bytes > kMaxPlanBytes) {
    state.plans.clear();
    state.plan_bytes = key.size() + answer.size();
  }
  return state.plans[key] = std::move(plan);
}

}  // namespace otro::chat
