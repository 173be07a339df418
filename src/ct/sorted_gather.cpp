#include "ct/sorted_gather.h"

#include <bit>

#include "ct/row_shifts.h"
#include "ct/sort.h"

namespace otro::ct {
namespace {

// Beyond this the sorts leave the near caches.
constexpr size_t kMostSorted = 1 << 15;

// The sorted indices form groups, and the table blocks. A walk through both in order meets every
// pair that shares an index, in a number of steps that their sizes fix.
struct Walk {
  static constexpr size_t kMostGroups = 64;  // A block then moves by three digits.

  // Larger groups and blocks mean fewer copies and more permutes. These sizes balance the two.
  Walk(const Table& table, size_t count)
      : group_size(round_up(divide_up(count, kMostGroups), 2 * vector_bytes(active_isa()))),
        groups(divide_up(count, group_size)),
        block_bits(std::clamp(std::bit_width(table.entries / groups / 4), 10, 12)),
        blocks(divide_up(table.entries, size_t{1} << block_bits)) {}

  size_t group_size;
  size_t groups;
  int block_bits;
  size_t blocks;
  size_t steps = groups + blocks - 1;
};

Words gather_sorted(const Table& table, const Words& indices, const Walk& walk) {
  Words group_of_step(walk.steps);
  Words block_of_step(walk.steps);
  run(PlanSteps{indices.data(), walk.group_size, walk.groups, walk.block_bits, walk.steps,
                group_of_step.data(), block_of_step.data()});

  const size_t group_bytes = walk.group_size * sizeof(Word);
  const size_t block_entries = size_t{1} << walk.block_bits;
  const Shifts by_block{block_of_step.data(), walk.steps, walk.blocks - 1};
  ShiftedRows groups(indices.data(), indices.size() * sizeof(Word), group_bytes, by_block);
  ShiftedRows blocks(table.view().rows, table.bytes.size(), block_entries * table.planes,
                     {group_of_step.data(), walk.steps, walk.groups - 1});
  Words values(walk.steps * walk.group_size);
  for (size_t step = 0; step < walk.steps; ++step) {
    const auto* group = reinterpret_cast<const Word*>(groups.next());
    const Word* block = &block_of_step[step];
    Word* found = &values[step * walk.group_size];
    run(Offsets{group, walk.group_size, block, walk.block_bits, found});
    run(Gather{{&blocks.next()->raw, block_entries}, table.planes, found, found, walk.group_size});
    run(KeepInBlock{group, walk.group_size, walk.block_bits, block, found});
  }
  merge_shifted_rows(values.data(), group_bytes, by_block);
  return values;
}

// Returns where each index was. Keys alone sort much faster, so the two share a word if they can.
Words sort_with_positions(Words& indices, uint32_t last_index) {
  const size_t size = indices.size();
  const int position_bits = std::bit_width(size - 1);
  Words positions(size);
  if (position_bits <= std::countl_zero(last_index)) {
    run(JoinPositions{indices.data(), size, position_bits});
    sort_keys(indices.data(), size);
    run(SplitPositions{indices.data(), size, position_bits, positions.data()});
  } else {
    run(ListPositions{size, positions.data()});
    sort(indices.data(), {positions.data(), 0, 1}, size);
  }
  return positions;
}

void gather_share(const Table& table, const Word* indices, size_t count, Word* values) {
  const Walk walk(table, count);
  const size_t size = walk.groups * walk.group_size;
  Words sorted(size);
  run(LimitIndices{indices, count, table.entries - 1, sorted.data()});
  Words positions = sort_with_positions(sorted, table.entries - 1);
  Words found = gather_sorted(table, sorted, walk);
  sort(positions.data(), {found.data(), 0, 1}, size);
  copy(found.data(), count, values);
}

}  // namespace

void gather_by_sorting(const Table& table, const Word* indices, size_t count, Word* values) {
  const size_t share = divide_up(count, divide_up(count, kMostSorted));
  for (size_t first = 0; first < count; first += share) {
    gather_share(table, indices + first, std::min(count - first, share), values + first);
  }
}

}  // namespace otro::ct
