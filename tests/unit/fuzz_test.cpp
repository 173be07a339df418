// Seeded mutations of valid input: each parser must accept it or throw Error, and nothing else.
// OTRO_FUZZ_SCALE multiplies the rounds, for long runs under sanitizers.

#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "base/archive.h"
#include "fixture.h"
#include "format/id_reader.h"
#include "otro/tokenizer.h"
#include "text/cells.h"
#include "text/matcher.h"
#include "tokenizer/compiled.h"

namespace otro {
namespace {

constexpr std::string_view kSampleText = "It's  the caf\u00e9 <|end|> pay, 12\r\n";

std::string mutated(std::string text, std::string_view alphabet, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % (text.size() + 1);
    const std::string letter(1, alphabet[random() % alphabet.size()]);
    const std::string copied = text.substr(random() % (text.size() + 1), random() % 12);
    const std::string choices[] = {"", letter, letter, copied};
    text.replace(at, random() % 2, choices[random() % 4]);
  }
  return text;
}

// Fails unless some rounds are accepted and some refused.
template <class Round>
void fuzz(int rounds, Round round) {
  const char* scale = std::getenv("OTRO_FUZZ_SCALE");
  rounds *= scale == nullptr ? 1 : std::stoi(scale);
  std::mt19937 random(8);
  int refused = 0;
  for (int i = 0; i < rounds; ++i) {
    try {
      round(random);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

text::Cells sample_cells() {
  return text::from_bytes(reinterpret_cast<const ct::Byte*>(kSampleText.data()), kSampleText.size(),
                          UINT32_MAX);
}

TEST(Fuzz, Regex) {
  fuzz(600, [](std::mt19937& random) {
    const std::string pattern =
        mutated(R"((?i:'s|[d-m])|[^\r\p{N}a-]?\x{e9}++|(\d{1,3}?\u00e9)+(?!\S)|.$)",
                R"(()[]{}|?*+^$\-,:=!&pxu019a)", random);
    text::Matcher(text::regex::parse(pattern), false).find(sample_cells());
  });
}

TEST(Fuzz, TokenizerJson) {
  const std::string json = project_file("tests/data/every_stage.json");
  fuzz(600, [&](std::mt19937& random) {
    const Tokenizer tokenizer = Tokenizer::from_bytes(mutated(json, "\"{}[],: 019_aeht\\", random));
    const auto ids = tokenizer.encode(kSampleText);
    EXPECT_EQ(ids, Sessions(tokenizer, {Engine::kPlain}).open("").encode(kSampleText));
    tokenizer.decode(ids);
  });
}

// Past the checksum, which someone who edits a file can recompute.
TEST(Fuzz, CompiledTables) {
  const std::string json = project_file("tests/data/every_stage.json");
  ArchiveWriter archive;
  archive(*Compiled::from_json(Array<char>(json, nullptr)));
  fuzz(400, [&](std::mt19937& random) {
    std::vector<char> bytes(archive.bytes.begin(), archive.bytes.end());
    for (int i = 0; i < 40; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    Compiled compiled;
    ArchiveReader(Array(std::move(bytes)))(compiled);
    text::Cells cells = sample_cells();
    compiled.pipeline.apply(cells, {});
    compiled.scan.find_tokens(cells);
    compiled.scan.find_ids(cells);
    const ct::Word ids[] = {1, 5, 9};
    const decode::Decoder& decoder = compiled.decoder;
    auto list = decoder.start(ids, 3);
    decoder.find_entries({&list, 1}, {});
    decoder.measure(list, {});
    ct::Bytes text(40);
    auto spelling = decoder.spell(std::move(list), text.size(), {});
    decoder.find_words({&spelling, 1}, {});
    decoder.write(std::move(spelling), text.data(), text.size());
  });
}

TEST(Fuzz, IdsAgreeWithAPlainParser) {
  const std::string list = R"(\s*((\d+|-0*1)(\s*,\s*|\s+|(?=\]|$)))*)";
  const std::regex grammar(list + R"(|\s*\[)" + list + R"(\]\s*)");
  const std::regex number(R"(-?\d+)");
  fuzz(3000, [&](std::mt19937& random) {
    const std::string text =
        mutated(random() % 2 == 0 ? "[12, 0,-1 ,7]\n" : "5 60,7", "[],- \n019x", random);
    ct::Bytes bytes(text.size());
    std::ranges::copy(text, bytes.data());
    if (!std::regex_match(text, grammar)) {
      EXPECT_THROW(format::IdReader(false).read(bytes, true), InputError) << text;
      throw Error("refused");
    }
    const ct::Words ids = format::IdReader(false).read(bytes, true);
    size_t i = 0;
    for (std::sregex_iterator match(text.begin(), text.end(), number), end; match != end; ++match) {
      const auto expected = static_cast<int>(std::min(std::stod(match->str()), 0x1p28));
      EXPECT_EQ(ids[i++].raw, static_cast<uint32_t>(expected)) << text;
    }
    EXPECT_EQ(ids.size(), i) << text;
  });
}

}  // namespace
}  // namespace otro
