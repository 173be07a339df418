// Leaks in code. The tests expect each finding on the line whose comment names it.

#include <cstdio>

#include "ct/table.h"
#include "format/id_writer.h"
#include "plant.h"
#include "text/cells.h"

// GCC gives a section only to a template's explicit specializations.
#define PLANT_KERNEL(name)                                                            \
  template <>                                                                         \
  __attribute__((section("otro_kernels"), noinline)) void Kernel<name>::run() const { \
    leak();                                                                           \
  }

namespace planted {

alignas(4096) volatile uint8_t table[256 * 64];

enum Leak : uint8_t {
  kBranch,
  kIndex,
  kMasked,
  kPrefetch,
  kDivision,
  kUnused,
  kWide,
  kRare,
  kSpill,
  kCall
};

__attribute__((section("otro_kernels"), noinline)) void look_up(size_t index) {
  table[index * 64] = 1;  // leak: call
}

// Assembly keeps the compiler from removing or mending them.
template <Leak kLeak>
struct Kernel {
  void run() const;
  __attribute__((always_inline)) void leak() const {
    const uint32_t byte = text[1];
    uint32_t low = 1000;
    uint32_t high = 0;
    // clang-format off
    if (kLeak == kBranch) asm volatile("test $1, %0; jz 1f; nop; 1:" : : "r"(byte));  // leak: branch
    if (kLeak == kIndex) table[byte % 64] = 1;  // leak: index
    if (kLeak == kMasked) asm volatile("vmovd %0, %%xmm0; vpslld $31, %%xmm0, %%xmm0; vpmaskmovd %%xmm0, %%xmm0, (%1)" : : "r"(byte), "r"(table) : "xmm0", "memory");  // leak: masked
    if (kLeak == kPrefetch) asm volatile("prefetcht0 (%0)" : : "r"(&table[byte * 64]));  // leak: prefetch
    if (kLeak == kDivision) asm volatile("divl %2" : "+a"(low), "+d"(high) : "r"(byte + 1));  // leak: division
    if (kLeak == kUnused) asm volatile("movzbl (%0), %%eax; xor %%eax, %%eax" : : "r"(&table[byte * 64]) : "eax");  // leak: unused
    if (kLeak == kWide) asm volatile("kmovd %0, %%k1; vmovdqu8 %%zmm0, (%1)%{%%k1%}" : : "r"(byte), "r"(table) : "memory");  // leak: avx512
    if (kLeak == kRare) asm volatile("cmp $0x7F, %0; jne 1f; nop; 1:" : : "r"(byte));  // leak: rare
    // clang-format on
    if (kLeak == kSpill) {
      const volatile uint32_t spilled = byte;
      table[spilled * 64] = 1;  // leak: spill
    }
    if (kLeak == kCall) look_up(byte);
  }

  const uint8_t* text;
};

PLANT_KERNEL(kBranch)
PLANT_KERNEL(kIndex)
PLANT_KERNEL(kMasked)
PLANT_KERNEL(kPrefetch)
PLANT_KERNEL(kDivision)
PLANT_KERNEL(kUnused)
PLANT_KERNEL(kWide)
PLANT_KERNEL(kRare)
PLANT_KERNEL(kSpill)
PLANT_KERNEL(kCall)

void leak_text(const otro::text::FromBytes& job, bool is_avx512) {
  const auto* text = reinterpret_cast<const uint8_t*>(job.bytes);
  if (job.capacity < 2) return;
  if (is_planted("branch")) Kernel<kBranch>{text}.run();
  if (is_planted("index")) Kernel<kIndex>{text}.run();
  if (is_planted("masked")) Kernel<kMasked>{text}.run();
  if (is_planted("prefetch")) Kernel<kPrefetch>{text}.run();
  if (is_planted("division")) Kernel<kDivision>{text}.run();
  if (is_planted("unused")) Kernel<kUnused>{text}.run();
  if (is_planted("avx512") && is_avx512) Kernel<kWide>{text}.run();
  if (is_planted("rare")) Kernel<kRare>{text}.run();
  if (is_planted("spill")) Kernel<kSpill>{text}.run();
  if (is_planted("call")) Kernel<kCall>{text}.run();
}

void leak_id(const otro::format::PrintIds& job) {
  if (!is_planted("formatting") || job.size < 2) return;
  char digits[16];
  std::snprintf(digits, sizeof digits, "%u", job.ids[1].raw);  // leak: formatting
}

}  // namespace planted

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

WRAP_KERNEL(__wrap__ZNK4otro4text9FromBytes3runILNS_2ct3IsaE0EEEvv,
            __real__ZNK4otro4text9FromBytes3runILNS_2ct3IsaE0EEEvv, otro::text::FromBytes,
            planted::leak_text(*job, true))
WRAP_KERNEL(__wrap__ZNK4otro4text9FromBytes3runILNS_2ct3IsaE1EEEvv,
            __real__ZNK4otro4text9FromBytes3runILNS_2ct3IsaE1EEEvv, otro::text::FromBytes,
            planted::leak_text(*job, false))
WRAP_KERNEL(__wrap__ZNK4otro6format8PrintIds3runILNS_2ct3IsaE0EEEvv,
            __real__ZNK4otro6format8PrintIds3runILNS_2ct3IsaE0EEEvv, otro::format::PrintIds,
            planted::leak_id(*job))
WRAP_KERNEL(__wrap__ZNK4otro6format8PrintIds3runILNS_2ct3IsaE1EEEvv,
            __real__ZNK4otro6format8PrintIds3runILNS_2ct3IsaE1EEEvv, otro::format::PrintIds,
            planted::leak_id(*job))

decltype(otro::ct::gather) __real__ZN4otro2ct6gatherERKNS0_5TableEPKNS0_6SecretIjEEmPS5_;
void __wrap__ZN4otro2ct6gatherERKNS0_5TableEPKNS0_6SecretIjEEmPS5_(const otro::ct::Table& table,
                                                                   const otro::ct::Word* indices,
                                                                   size_t count,
                                                                   otro::ct::Word* values) {
  const bool is_direct = is_planted("byte table") && table.entries == 256;
  (is_direct ? otro::ct::gather_unprotected
             : __real__ZN4otro2ct6gatherERKNS0_5TableEPKNS0_6SecretIjEEmPS5_)(table, indices, count,
                                                                              values);
}
}
// NOLINTEND(readability-identifier-naming)
