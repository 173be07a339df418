#include "oram/permutation.h"

#include <bit>

#include "oram/random.h"

namespace otro::oram {
namespace {

constexpr size_t kRandomPlanes = 4;
constexpr size_t kNumbersAtOnce = 2048;

// At least four, so that the size suits the sorting network, and never fewer than the high half
// has.
unsigned low_bits_for(size_t size) {
  return std::max(4U, static_cast<unsigned>(std::bit_width(size - 1) + 1) / 2);
}

// Small domains need more rounds.
size_t rounds_for(unsigned half_bits) { return round_up(std::max(12U, 120 / half_bits), 2); }

}  // namespace

size_t Permutation::size_for(size_t least_size) {
  constexpr size_t kSmallest = 256;
  return round_up(std::max(least_size, kSmallest), size_t{1} << low_bits_for(least_size));
}

Permutation::Permutation(size_t least_size)
    : size_(size_for(least_size)),
      low_bits_(low_bits_for(least_size)),
      rounds_(rounds_for(low_bits_)),
      table_bytes_(kRandomPlanes * round_up(size_t{1} << low_bits_, ct::kRowEntries)),
      tables_(rounds_ * table_bytes_) {}

void Permutation::draw_key() { fill_with_keystream(tables_.as<void>(), rounds_ * table_bytes_); }

void Permutation::apply(ct::Word* numbers, size_t count) const {
  const auto highs = static_cast<uint32_t>(size_ >> low_bits_);
  ct::Words random(std::min(count, kNumbersAtOnce));
  for (size_t first = 0; first < count; first += kNumbersAtOnce) {
    const size_t batch = std::min(count - first, kNumbersAtOnce);
    ct::wipe(random.data(), batch * sizeof(ct::Word));
    FeistelRound step{numbers + first, random.data(), batch, low_bits_, highs, true};
    ct::run(step);  // Adds nothing, and gives the first indices.
    for (size_t round = 0; round < rounds_; ++round) {
      const ct::TableView table{tables_.as<uint8_t>() + round * table_bytes_,
                                step.changes_high ? highs : size_t{1} << low_bits_};
      ct::run(ct::Gather{table, kRandomPlanes, random.data(), random.data(), batch});
      step.changes_high = !step.changes_high;
      ct::run(step);
    }
  }
}

}  // namespace otro::oram
