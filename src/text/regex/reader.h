#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/spec.h"
#include "text/character_set.h"

namespace otro::text::regex {

// A cursor in a pattern, which reads what stands for one character: a literal, escape or class.
class Reader {
 public:
  Reader(std::string_view pattern, model::RegexSyntax syntax) : rest_(pattern), syntax_(syntax) {}

  bool is_fancy() const { return syntax_ == model::RegexSyntax::kFancyRegex; }
  std::string_view rest() const { return rest_; }
  bool next_is_one_of(std::string_view characters) const;
  bool skip(std::string_view expected);
  void expect(std::string_view expected);
  std::optional<size_t> number(int base, size_t max_digits);
  CharacterSet character_set(bool ignore_case);

  // Names the feature, and quotes the pattern from here.
  [[noreturn]] void refuse_here(std::string_view feature) const;

 private:
  char32_t any_character();
  char32_t literal();
  std::optional<CharacterSet> named_set(bool in_class);
  void refuse_set_operator() const;
  CharacterSet bracketed(bool ignore_case);
  CharacterSet in_both_cases(const CharacterSet& set) const;

  std::string_view rest_;
  model::RegexSyntax syntax_;
};

}  // namespace otro::text::regex
