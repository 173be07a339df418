// Faults in the pool. Each still gives the right ids.

#include <openssl/evp.h>

#include <map>
#include <mutex>
#include <vector>

#include "ct/sort.h"
#include "oram/sizing.h"
#include "oram/stash.h"
#include "plant.h"

namespace planted {

using otro::ct::Word;

thread_local size_t stashed = 0;  // Before the batch in hand.

void scatter(Word* keys, otro::ct::WordPlanes values, size_t size) {
  const otro::ct::Region region(keys, size * sizeof(Word), size);  // leak: scatter table
  for (size_t plane = 0; plane < values.count; ++plane) {
    const std::vector<Word> old(values[plane], values[plane] + size);
    for (size_t i = 0; i < size; ++i) {
      if (plane == 0) record(otro::ct::Touch::kMove, region, keys + keys[i].raw, sizeof(Word));
      values[plane][keys[i].raw].raw = old[i].raw;  // leak: scatter
    }
  }
}

// No access is taken for a repeat, so a repeat reads its block again and not a dummy.
void forget_repeats(const otro::oram::FindFirstAccesses& job) {
  for (size_t i = 0; is_planted("no dummy") && i < job.count; ++i) {
    job.positions[i] = static_cast<uint32_t>(stashed + i);
  }
}

// Each place gets the key that it had before, or every other draw gives the key before it.
void reuse_key(unsigned char* stream, int size) {
  static std::mutex mutex;
  static std::map<void*, std::vector<unsigned char>> keys;
  static size_t drawn = 0;
  const std::scoped_lock lock(mutex);
  const bool is_kept = is_planted("kept key");
  if (!is_kept && !is_planted("shared key")) return;
  std::vector<unsigned char>& old = keys[is_kept ? stream : nullptr];
  if (std::ssize(old) != size || (!is_kept && drawn++ % 2 == 0)) old.assign(stream, stream + size);
  std::ranges::copy(old, stream);
}

}  // namespace planted

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

decltype(otro::ct::sort) __real__ZN4otro2ct4sortEPNS0_6SecretIjEENS0_10WordPlanesEm;
void __wrap__ZN4otro2ct4sortEPNS0_6SecretIjEENS0_10WordPlanesEm(otro::ct::Word* keys,
                                                                otro::ct::WordPlanes values,
                                                                size_t size) {
  (is_planted("scatter")
       ? planted::scatter
       : __real__ZN4otro2ct4sortEPNS0_6SecretIjEENS0_10WordPlanesEm)(keys, values, size);
}

WRAP_KERNEL(__wrap__ZNK4otro4oram13AppendIndices3runILNS_2ct3IsaE0EEEvv,
            __real__ZNK4otro4oram13AppendIndices3runILNS_2ct3IsaE0EEEvv, otro::oram::AppendIndices,
            planted::stashed = job->first_position)
WRAP_KERNEL(__wrap__ZNK4otro4oram13AppendIndices3runILNS_2ct3IsaE1EEEvv,
            __real__ZNK4otro4oram13AppendIndices3runILNS_2ct3IsaE1EEEvv, otro::oram::AppendIndices,
            planted::stashed = job->first_position)
WRAP_KERNEL(__wrap__ZNK4otro4oram17FindFirstAccesses3runILNS_2ct3IsaE0EEEvv,
            __real__ZNK4otro4oram17FindFirstAccesses3runILNS_2ct3IsaE0EEEvv,
            otro::oram::FindFirstAccesses, planted::forget_repeats(*job))
WRAP_KERNEL(__wrap__ZNK4otro4oram17FindFirstAccesses3runILNS_2ct3IsaE1EEEvv,
            __real__ZNK4otro4oram17FindFirstAccesses3runILNS_2ct3IsaE1EEEvv,
            otro::oram::FindFirstAccesses, planted::forget_repeats(*job))

decltype(EVP_EncryptUpdate) __real_EVP_EncryptUpdate;
int __wrap_EVP_EncryptUpdate(EVP_CIPHER_CTX* cipher, unsigned char* out, int* written,
                             const unsigned char* in, int size) {
  const int status = __real_EVP_EncryptUpdate(cipher, out, written, in, size);
  planted::reuse_key(out, size);
  return status;
}

// The pool pads to a multiple of this.
decltype(otro::oram::square_root_of) __real__ZN4otro4oram14square_root_ofENS0_10BlockShapeE;
size_t __wrap__ZN4otro4oram14square_root_ofENS0_10BlockShapeE(otro::oram::BlockShape blocks) {
  return is_planted("no padding") ? 1
                                  : __real__ZN4otro4oram14square_root_ofENS0_10BlockShapeE(blocks);
}
}
// NOLINTEND(readability-identifier-naming)
