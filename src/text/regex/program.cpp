#include "text/regex/program.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::text::regex {
namespace {

using Step = Program::Step;

constexpr size_t kMaxSteps = 1024;

struct Test {
  CharacterSet set;
  bool or_end;
  bool operator==(const Test&) const = default;
};

class Emitter {
 public:
  // Emits from the end: returns where to start, to match `node` and go on at `next`.
  size_t emit(const Node& node, size_t next) {
    if (++visits_ > 16 * kMaxSteps || steps.size() > kMaxSteps) refuse("a regex this long");
    if (node.kind == Node::Kind::kRepeat) return emit_repeat(node, next);
    if (node.kind == Node::Kind::kSequence) {
      for (size_t i = node.children.size(); i-- > 0;) next = emit(node.children[i], next);
      return next;
    }
    if (node.kind == Node::Kind::kChoice) {
      size_t later = emit(node.children.back(), next);
      for (size_t i = node.children.size() - 1; i-- > 0;) {
        later = add(fork(emit(node.children[i], next), later, false));
      }
      return later;
    }
    const Test test{node.set, node.or_end};
    const auto set = static_cast<size_t>(std::ranges::find(tests, test) - tests.begin());
    if (set == tests.size()) tests.push_back(test);
    const bool consumes = node.kind == Node::Kind::kCharacter;
    return add({consumes ? Step::Kind::kConsume : Step::Kind::kLookahead, next, 0, set});
  }

  std::vector<Step> steps = {Step()};
  std::vector<Test> tests;

 private:
  static Step fork(size_t first, size_t second, bool swapped) {
    return {Step::Kind::kFork, swapped ? second : first, swapped ? first : second};
  }

  size_t add(Step step) {
    steps.push_back(step);
    return steps.size() - 1;
  }

  size_t emit_repeat(const Node& node, size_t next) {
    const Node& body = node.children[0];
    size_t entry = next;
    if (node.max == Node::kUnbounded) {
      entry = add({});
      const size_t again = emit(body, entry);
      steps[entry] = fork(again, next, node.lazy);
    } else {
      for (size_t i = node.min; i < node.max; ++i) {
        entry = add(fork(emit(body, entry), next, node.lazy));
      }
    }
    for (size_t i = 0; i < node.min; ++i) entry = emit(body, entry);
    return entry;
  }

  size_t visits_ = 0;
};

// Goes from the top down, so that class 0 is that of the last code points, which need no table.
void find_classes(const std::vector<Test>& tests, Program& program) {
  std::set<char32_t, std::greater<>> starts = {0};
  for (const Test& test : tests) starts.insert(test.set.bounds.begin(), test.set.bounds.end());
  starts.erase(kCodePointLimit);
  std::map<std::vector<bool>, uint32_t> class_of_members;
  size_t end = kCodePointLimit;
  for (const char32_t start : starts) {
    std::vector<bool> members(tests.size());
    for (size_t i = 0; i < tests.size(); ++i) members[i] = tests[i].set.contains(start);
    const uint32_t found = class_of_members.emplace(members, class_of_members.size()).first->second;
    if (found >= Program::kMaxClasses) refuse("a regex with so many classes of characters");
    for (size_t i = 0; i < tests.size(); ++i) program.class_sets[i][found] = members[i];
    if (found != 0) {
      program.class_of.resize(std::max(program.class_of.size(), end));
      std::fill_n(&program.class_of[start], end - start, found);
    }
    end = start;
  }
  program.classes = class_of_members.size();
}

}  // namespace

Program::Program(const Node& root, bool space_is_marker) {
  Emitter emitter;
  start = emitter.emit(root, 0);
  steps = std::move(emitter.steps);
  for (Test& test : emitter.tests) {
    if (space_is_marker) test.set = test.set.with_space_as_marker();
    class_sets.emplace_back()[kEndOfPiece] = test.or_end;
  }
  find_classes(emitter.tests, *this);
}

}  // namespace otro::text::regex
