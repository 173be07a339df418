#include "chat/splice.h"

#include "base/fail.h"
#include "base/public_text.h"
#include "chat/kernels.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "text/cells.h"
#include "text/utf8.h"

namespace otro::chat {
namespace {

using text::Cells;

Cells copy_of(const Cells& cells, size_t size) {
  Cells copy(size);
  ct::copy(cells.data(), cells.size(), copy.data());
  return copy;
}

Cells compacted(const Cells& cells, size_t size) {
  Cells copy = copy_of(cells, size);
  ct::compact(copy);
  return copy;
}

Cells any_of(const ct::Word* words, size_t size) {
  Cells result(1);
  ct::run(AnyOf{words, size, result.data()});
  return result;
}

Cells from_literal(std::string_view text) {
  return text::from_bytes(ct::from_caller(text.data()), text.size(), UINT32_MAX);
}

Cells from_secret(std::span<const ct::Bytes> secrets, size_t index) {
  if (index >= secrets.size()) fail("the chat names a secret that it does not have");
  Cells cells = text::from_bytes(secrets[index].data(), secrets[index].size(), UINT32_MAX);
  try {
    text::require_utf8(cells);
  } catch (const InputError& error) {
    throw error.within(join("text ", index + 1, " of the chat"));
  }
  ct::run(MarkUntrusted{cells.data(), cells.size()});
  return cells;
}

Cells choose(const Cells& condition, const Cells& yes, const Cells& no) {
  const Cells holds = any_of(condition.data(), condition.size());
  Cells result(std::max(yes.size(), no.size()));
  ct::run(AddIf{holds.data(), 1, yes.data(), yes.size(), result.data()});
  ct::run(AddIf{holds.data(), 0, no.data(), no.size(), result.data()});
  return result;
}

Cells strip(const Cells& given, const Step& step) {
  const std::u32string points = to_code_points(step.text);
  const std::vector<ct::Word> stripped(points.begin(), points.end());
  Cells cells = copy_of(given, given.size());
  ct::run(Strip{cells.data(), text::decode_utf8(cells).data(), cells.size(), stripped.data(),
                stripped.size(), (step.number & 1) != 0, (step.number & 2) != 0});
  return cells;
}

Cells search(const Cells& given, const Cells& replacement, const Step& step) {
  const size_t size = given.size();
  const auto length = static_cast<uint32_t>(step.text.size());
  Cells cells = compacted(given, size);
  ct::Words matches(size);
  ct::run(FindPattern{cells.data(), size, ct::from_caller(step.text.data()), length,
                      step.op == Op::kEnds, matches.data()});
  if (step.op == Op::kStarts) return any_of(matches.data(), 1);
  if (step.op == Op::kContains || step.op == Op::kEnds) return any_of(matches.data(), size);

  ct::run(DropOverlaps{matches.data(), size, length, static_cast<uint32_t>(step.limit)});
  if (step.op == Op::kField) {
    ct::run(KeepField{cells.data(), matches.data(), size, length, step.number});
  } else {
    ct::run(ReplaceMatches{cells.data(), matches.data(), size, replacement.data(), length});
  }
  return cells;
}

Cells are_same(const Cells& first, const Cells& second) {
  const size_t size = std::max(first.size(), second.size());
  Cells result(1);
  ct::run(
      AreSame{compacted(first, size).data(), compacted(second, size).data(), size, result.data()});
  return result;
}

Cells run_step(const Step& step, const std::vector<Cells>& done, std::span<const ct::Bytes> secrets,
               size_t max_bytes) {
  const auto input = [&](size_t i) -> const Cells& { return done.at(step.inputs.at(i)); };
  const auto allocate = [&](size_t size) {
    if (size > max_bytes) fail("the chat is over the limit of ", max_bytes, " bytes");
    return Cells(size);
  };
  switch (step.op) {
    case Op::kLiteral:
      return from_literal(step.text);
    case Op::kSecret:
      return from_secret(secrets, step.number);
    case Op::kJoin: {
      size_t end = 0;
      for (const size_t part : step.inputs) end += done.at(part).size();
      Cells cells = allocate(end);
      for (size_t i = step.inputs.size(); i-- > 0;) {
        end -= input(i).size();
        ct::copy(input(i).data(), input(i).size(), &cells[end]);
      }
      return cells;
    }
    case Op::kChoose:
      return choose(input(0), input(1), input(2));
    case Op::kStrip:
      return strip(input(0), step);
    case Op::kSlice: {
      Cells cells = copy_of(input(0), input(0).size());
      ct::run(KeepSlice{cells.data(), cells.size(), step.number, step.limit});
      return cells;
    }
    case Op::kEscape: {
      Cells cells = allocate(kEscapedBytes * input(0).size());
      ct::run(EscapeJson{input(0).data(), input(0).size(), cells.data()});
      return cells;
    }
    case Op::kSame:
      return are_same(input(0), input(1));
    case Op::kForbid: {
      Cells holds = any_of(input(0).data(), input(0).size());
      if (ct::declassify(holds[0], ct::Reason::kFirstFault) != 0) fail(step.text);
      return holds;
    }
    default:
      return search(input(0), input(step.inputs.size() - 1), step);
  }
}

}  // namespace

Spliced splice(const Plan& plan, std::span<const ct::Bytes> secrets, size_t max_bytes) {
  std::vector<size_t> last_use(plan.size());
  for (size_t i = 0; i < plan.size(); ++i) {
    for (const size_t input : plan[i].inputs) last_use.at(input) = i;
  }
  std::vector<Cells> done;
  done.reserve(plan.size());
  for (const Step& step : plan) {
    done.push_back(run_step(step, done, secrets, max_bytes));
    for (const size_t input : step.inputs) {
      if (last_use[input] + 1 == done.size()) const Cells released = std::move(done[input]);
    }
  }
  Cells& cells = done.back();
  const ct::Word length = ct::compact(cells);
  ct::Bytes untrusted(cells.size());
  ct::run(TakeMarks{cells.data(), cells.size(), untrusted.data()});
  text::cut_at_gaps(cells);
  return {std::move(cells), std::move(untrusted), length};
}

}  // namespace otro::chat
