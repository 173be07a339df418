#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "base/fork_safe.h"
#include "fixture.h"
#include "slot_log.h"

namespace {

// While set, every ct::Buffer that another thread asks for is out of memory.
std::atomic<std::thread::id> only_thread_with_memory;

}  // namespace

void* operator new(size_t size, std::align_val_t alignment) {
  const std::thread::id allowed = only_thread_with_memory;
  if (allowed != std::thread::id() && allowed != std::this_thread::get_id()) throw std::bad_alloc();
  const auto unit = static_cast<size_t>(alignment);
  return std::aligned_alloc(unit, (size + unit - 1) / unit * unit);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
void operator delete(void* memory, size_t /*size*/, std::align_val_t alignment) noexcept {
  operator delete(memory, alignment);
}

namespace otro {
namespace {

const std::string kText = project_file("traces/mixed.txt");

TEST(Sessions, SixteenAtOnceKeepTheirOwnCounters) {
  const Tokenizer tokenizer = built_in();
  const std::vector<uint32_t> ids = tokenizer.encode(kText);
  Sessions sessions(tokenizer, {.pool_size = 2, .epoch = 100, .rebuild_threads = 3});
  std::vector<std::future<size_t>> look_ups;
  look_ups.reserve(16);
  for (size_t client = 0; client < 16; ++client) {
    look_ups.push_back(std::async(std::launch::async, [&, client] {
      const Session session = sessions.open(std::to_string(client));
      for (size_t i = 0; i <= client % 3; ++i) {
        EXPECT_EQ(session.encode(kText), ids);
        EXPECT_EQ(session.decode(ids), "<|start|>" + kText);
      }
      const size_t each = session.stats().look_ups / (client % 3 + 1);
      sessions.close(std::to_string(client));
      return each;
    }));
  }
  std::set<size_t> distinct;
  for (auto& count : look_ups) distinct.insert(count.get());
  EXPECT_EQ(distinct.size(), 1);
}

TEST(Sessions, ThreadsTakeTurnsOnOneSessionUntilItCloses) {
  Sessions sessions(built_in(), {.epoch = 64});
  const Session session = sessions.open("a");
  const std::vector<uint32_t> ids = built_in().encode(kText);
  const auto encode_until_closed = [&] {
    EXPECT_THROW(while (session.encode(kText) == ids){}, Error);
  };
  const std::jthread first(encode_until_closed);
  const std::jthread second(encode_until_closed);
  while (session.stats().epochs < 50) std::this_thread::yield();
  sessions.close("a");
}

TEST(Sessions, EndingInTheMiddleOfRebuildsIsSafe) {
  for (int i = 0; i < 10; ++i) {
    Sessions sessions(built_in(), {.pool_size = 48, .epoch = 20'000, .rebuild_threads = 2});
    const Session session = sessions.open("a");
    EXPECT_EQ(session.encode("the").size(), built_in().encode("the").size());
    if (i % 2 == 0) sessions.close("a");
  }
}

TEST(Sessions, TheBudgetRefusesOneTooMany) {
  const size_t each = Sessions(built_in()).bytes_per_session();
  Sessions sessions(built_in(), {.memory_budget = 3 * each - 1});
  const Session first = sessions.open("a");
  sessions.open("b");
  EXPECT_THROW(sessions.open("c"), Error);

  first.prepare_to_encode();
  first.prepare_to_decode();
  EXPECT_EQ(sessions.open("a").stats().memory_bytes, each);
  sessions.close("a");
  EXPECT_EQ(first.stats().memory_bytes, 0);
  EXPECT_THROW(first.encode("text"), Error);
  EXPECT_EQ(sessions.open("c").stats().look_ups, 0);
}

TEST(Sessions, AThreadWithoutMemoryEndsTheWholeCall) {
  const Tokenizer tokenizer = built_in();
  only_thread_with_memory = std::this_thread::get_id();
  EXPECT_THROW(tokenizer.encode(std::string(20'000, 'a'), {.threads = 3}), std::bad_alloc);
  only_thread_with_memory = std::thread::id();
}

TEST(Sessions, NoSlotIsReadAfterAFailedRebuild) {
  struct FailingRebuilds : SlotLog {
    void on_touch(ct::Touch touch, const ct::Region& region, const void* address,
                  size_t size) override {
      if (touch == ct::Touch::kRebuild) throw std::bad_alloc();
      SlotLog::on_touch(touch, region, address, size);
    }
  };
  const Session session = Sessions(built_in(), {.pool_size = 2, .epoch = 50}).open("a");
  session.prepare_to_encode();
  const FailingRebuilds log;
  EXPECT_THROW(session.encode(kText), std::bad_alloc);
  EXPECT_THROW(session.encode(kText), std::bad_alloc);
  EXPECT_EQ(log.epochs.size(), 2);
  EXPECT_EQ(log.addresses.size(), 100);
}

TEST(Sessions, AFailedRebuildIsAnErrorAndNeverAReusedInstance) {
  const Session session = Sessions(built_in(), {.pool_size = 2, .epoch = 50}).open("a");
  {
    const SlotLog rebuilds_in_line;  // So the workers have no spare buffers.
    session.prepare_to_encode();
  }
  only_thread_with_memory = std::this_thread::get_id();
  EXPECT_THROW(session.encode(kText), std::bad_alloc);
  EXPECT_THROW(session.encode(kText), std::bad_alloc);
  EXPECT_EQ(session.stats().epochs, 2);

  only_thread_with_memory = std::thread::id();
  for (int queued_failures = 0; queued_failures < 2; ++queued_failures) {
    try {
      session.prepare_to_encode();
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
  EXPECT_EQ(session.encode(kText), built_in().encode(kText));
}

TEST(Fork, AChildSeesZerosWhereTheKeysAre) {
  const UninheritedMemory memory(sizeof(int));
  *memory.as<int>() = 7;
  EXPECT_EXIT(_exit(*memory.as<int>()), testing::ExitedWithCode(0), "");
}

TEST(Fork, AChildWorksAndReadsOtherSlotsThanItsParent) {
  for (const Engine engine : {Engine::kPool, Engine::kSqrt, Engine::kPath}) {
    const Session session = Sessions(built_in(), {.engine = engine, .pool_size = 8}).open("a");
    session.encode("a");  // Leaves rebuilds under way.
    const std::vector<uint32_t> ids = built_in().encode(kText);
    const auto slots_read = [&] {
      SlotLog log;
      const bool is_right = session.encode(kText) == ids;
      return std::pair(is_right, log.addresses);
    };

    int channel[2];
    ASSERT_EQ(pipe(channel), 0);
    if (fork() == 0) {
      const bool was_fresh = session.stats().memory_bytes == 0;
      const auto [is_right, addresses] = slots_read();
      const std::vector<const void*> first(addresses.begin(), std::next(addresses.begin(), 64));
      _exit(write(channel[1], first.data(), 512) == 512 && was_fresh && is_right ? 0 : 1);
    }
    close(channel[1]);
    const auto [is_right, addresses] = slots_read();
    std::vector<const void*> childs(64);
    int status = -1;
    EXPECT_EQ(read(channel[0], childs.data(), 512), 512);
    close(channel[0]);
    wait(&status);
    EXPECT_TRUE(is_right && status == 0);
    EXPECT_FALSE(std::equal(childs.begin(), childs.end(), addresses.begin()));
  }
}

}  // namespace
}  // namespace otro
