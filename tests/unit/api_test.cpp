#include <gtest/gtest.h>

#include <future>

#include "fixture.h"
#include "tokenizer/compiled_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace otro {
namespace {

TEST(Api, ThreadsShareOneLongText) {
  const Tokenizer tokenizer = built_in();
  std::string text;
  while (text.size() < 20'000) text += project_file("traces/mixed.txt");
  const std::vector<uint32_t> expected = tokenizer.encode(text);
  for (const size_t threads : {0, 2, 3, 99}) {
    EXPECT_EQ(tokenizer.encode(text, {.threads = threads}), expected);
  }
}

TEST(Api, ThreadsShareOneTokenizer) {
  const Tokenizer tokenizer = built_in();
  const std::string text = project_file("traces/mixed.txt");
  std::vector<std::future<std::string>> results;
  const Tokenizer plain = Sessions(tokenizer, {Engine::kPlain}).open("");
  for (const Tokenizer* shared : {&tokenizer, &plain, &tokenizer, &plain}) {
    results.push_back(std::async(std::launch::async, [&text, shared] {
      return shared->decode(shared->encode(text, {.add_special = false}));
    }));
  }
  for (auto& result : results) EXPECT_EQ(result.get(), text);
}

TEST(Api, ABatchIsTheSameOnAnyNumberOfThreads) {
  const Tokenizer tokenizer = built_in();
  const std::string text(9000, 'e');
  std::vector<std::string_view> texts;
  std::vector<std::vector<uint32_t>> expected;
  for (const size_t size : {0, 9000, 1, 40, 3000, 0, 3000, 7}) {
    expected.push_back(tokenizer.encode(texts.emplace_back(text.data(), size)));
  }
  for (const size_t threads : {0, 2, 5, 99}) {
    EXPECT_EQ(tokenizer.encode_batch(texts, {}, {threads}), expected);
  }
  texts[3] = texts[7] = "\xFF";
  try {
    tokenizer.encode_batch(texts, {}, {4});
    FAIL();
  } catch (const BatchError& error) {
    EXPECT_EQ(error.index(), 3);
  }
}

TEST(Api, TextsThatShareAScanKeepTheirOwnIds) {
  const Tokenizer tokenizer = built_in();
  const std::string_view text = "the tokenizer   reads the whole table, and then the other one\n\n";
  std::vector<std::string_view> texts(2000);
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = text.substr(i % 59, i % 23);
  for (const EncodeOptions& options : {EncodeOptions{.add_special = false},
                                       {.pad_to = 4, .pad_side = Side::kLeft, .max_ids = 5}}) {
    const auto lists = tokenizer.encode_batch(texts, options);
    for (size_t i = 0; i < texts.size(); ++i) {
      ASSERT_EQ(lists[i], tokenizer.encode(texts[i], options)) << i;
    }
  }
}

TEST(Api, ListsThatShareAScanKeepTheirOwnTexts) {
  const Tokenizer scan = built_in();
  const std::vector<uint32_t> ids = scan.encode(project_file("traces/mixed.txt"));
  std::vector<std::span<const uint32_t>> lists(1200);  // Many are cut inside a character.
  for (size_t i = 0; i < lists.size(); ++i)
    lists[i] = std::span(ids).subspan(i % (ids.size() - 23), i % 23);
  for (const Engine engine : {Engine::kScan, Engine::kPool, Engine::kPlain}) {
    const auto texts = Sessions(scan, {engine}).open("").decode_batch(lists, {}, {2});
    for (size_t i = 0; i < lists.size(); ++i) ASSERT_EQ(texts[i], scan.decode(lists[i])) << i;
  }
  const uint32_t unknown[] = {1, 9'999'999};
  lists[1100] = unknown;
  try {
    scan.decode_batch(lists, {.refuse_unknown = true}, {2});
    FAIL();
  } catch (const BatchError& error) {
    EXPECT_EQ(error.index(), 1100);
  }
}

TEST(Api, ALengthPastTheBufferMeansAllOfIt) {
  const Tokenizer tokenizer = built_in();
  const std::string text = "the end";
  const std::vector<uint32_t> expected = tokenizer.encode(text);
  std::vector<uint32_t> ids(expected.size());
  EXPECT_EQ(tokenizer.encode_into(text, size_t{1} << 32, ids), ids.size());
  EXPECT_EQ(ids, expected);
}

TEST(Api, AStreamOutlivesItsTokenizerAndStartsAfresh) {
  const std::vector<uint32_t> ids = built_in().encode("\u4f60", {.add_special = false});
  DecodeStream stream = built_in().stream();
  std::string frame(stream.frame_size(), '?');
  EXPECT_EQ(stream.push(ids[0], frame), 0);
  EXPECT_EQ(frame.substr(0, stream.finish(frame)), "\uFFFD");
  EXPECT_EQ(stream.finish(frame), 0);
  EXPECT_THROW(stream.push(ids[0], std::span(frame).first(1)), Error);
}

TEST(Api, LimitsAreErrors) {
  EXPECT_THROW(built_in().encode("abc", {.max_bytes = 2}), Error);
  EXPECT_THROW(built_in().encode("abc", {.pad_to = 0}), Error);
  EXPECT_THROW(built_in().encode("a\xFF"), InputError);
}

TEST(Api, TablesFromAnotherReleaseAreRebuilt) {
  const std::string json = project_file("src/cli/builtin_tokenizer.json");
  std::string file = write_compiled_file(*Compiled::from_json(Array<char>(json, nullptr)));
  const uint32_t layout = Compiled::kLayoutVersion + 1;
  std::fill(file.end() - 5000, file.end(), '\xFF');
  const uint64_t checksum = XXH3_64bits_withSeed(&file[32], file.size() - 32, layout);
  std::memcpy(&file[12], &layout, sizeof layout);
  std::memcpy(&file[24], &checksum, sizeof checksum);
  const Tokenizer tokenizer = Tokenizer::from_bytes(file);
  EXPECT_EQ(tokenizer.decode(tokenizer.encode("the end")), "<|start|>the end");
}

}  // namespace
}  // namespace otro
