#include "ct/sorted_gather.h"

#include <bit>
#include <cmath>

#include "ct/sort.h"

namespace otro::ct {
namespace {

// Beyond this the sorts cost more than fewer passes over the table save.
constexpr size_t kMostSorted = 1 << 14;

// Sixteen groups take one pass over the crossed blocks, and each vector of a group one over the
// table. This many groups balance the two.
Pairing pairing_for(const Table& table, size_t count) {
  const size_t lanes = vector_bytes(active_isa());
  const auto balanced = static_cast<size_t>(std::sqrt(8 * divide_up(count, lanes)));
  const size_t group_size =
      round_up(divide_up(count, round_up(balanced, RowShape::kSquare)), lanes);
  return {divide_up(count, group_size), group_size, table.blocks().rows, table.block_bits()};
}

// Has room for whole squares of rows.
Words rows_of_words(size_t rows, size_t row_words) {
  return Words(round_up(rows, RowShape::kSquare) * row_words);
}

Words choose_rows(const Words& words, size_t rows, size_t row_words, const Bytes& numbers) {
  const RowShape shape{rows, row_words * sizeof(Word)};
  Bytes crossed(shape.padded_bytes());
  run(CrossRows{words.data(), shape, crossed.data()});
  Words chosen = rows_of_words(numbers.size(), row_words);
  run(ChooseRows{crossed.data(), shape, numbers.data(), numbers.size(), chosen.data(),
                 shape.row_bytes});
  return chosen;
}

Words offsets_of(const Words& indices, const Pairing& pairing) {
  Words offsets(indices.size());
  run(OffsetsInBlocks{indices.data(), indices.size(), pairing.block_bits, offsets.data()});
  return offsets;
}

// `indices` has a group for each block.
Words gather_in_every_block(const Table& table, const Words& indices, const Pairing& pairing) {
  const TableView all = table.view();
  const size_t block_entries = size_t{1} << pairing.block_bits;
  Words values = offsets_of(indices, pairing);
  Word* group = values.data();
  for (size_t first = 0; first < all.entries; first += block_entries, group += pairing.group_size) {
    const TableView block{all.rows + first * table.planes,
                          std::min(all.entries - first, block_entries)};
    run(Gather{block, table.planes, group, group, pairing.group_size});
  }
  run(CarryValues{indices.data(), pairing, values.data()});
  return values;
}

Words gather_in_first_blocks(const Table& table, const Words& indices, const Pairing& pairing,
                             const Bytes& first_blocks) {
  const size_t stride = table.blocks().row_bytes + kVectorBytes;  // Keeps their cache sets apart.
  Bytes blocks(std::min(pairing.groups, RowShape::kSquare) * stride);
  Words values = offsets_of(indices, pairing);
  Word* group = values.data();
  for (size_t first = 0; first < pairing.groups; first += RowShape::kSquare) {
    const size_t count = std::min(pairing.groups - first, RowShape::kSquare);
    run(ChooseRows{table.crossed_view(), table.blocks(), &first_blocks[first], count, blocks.data(),
                   stride});
    for (size_t i = 0; i < count; ++i, group += pairing.group_size) {
      const TableView block{&blocks[i * stride].raw, size_t{1} << pairing.block_bits};
      run(Gather{block, table.planes, group, group, pairing.group_size});
    }
  }
  return values;
}

Words gather_sorted(const Table& table, const Words& indices, const Pairing& pairing) {
  Bytes first_blocks(pairing.groups);
  Bytes last_blocks(pairing.groups);
  Bytes group_of_block(pairing.blocks);
  run(PairGroupsAndBlocks{indices.data(), pairing, first_blocks.data(), last_blocks.data(),
                          group_of_block.data()});
  const Words by_block = gather_in_every_block(
      table, choose_rows(indices, pairing.groups, pairing.group_size, group_of_block), pairing);
  Words values = choose_rows(by_block, pairing.blocks, pairing.group_size, last_blocks);
  const Words from_first_blocks = gather_in_first_blocks(table, indices, pairing, first_blocks);
  run(AddFirstBlocks{indices.data(), pairing, from_first_blocks.data(), values.data()});
  return values;
}

// Returns where each index was. Keys alone sort much faster, so the two share a word if they can.
Words sort_with_positions(Words& indices, size_t size, uint32_t last_index) {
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
  const Pairing pairing = pairing_for(table, count);
  const size_t size = pairing.groups * pairing.group_size;
  Words sorted = rows_of_words(pairing.groups, pairing.group_size);
  run(LimitIndices{indices, count, table.entries - 1, sorted.data()});
  Words positions = sort_with_positions(sorted, size, table.entries - 1);
  Words found = gather_sorted(table, sorted, pairing);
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
