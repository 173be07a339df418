#include "ct/kernel.h"

#include <cstdlib>
#include <vector>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::ct {
namespace {

std::vector<Isa> supported_isas() {
#ifdef __aarch64__
  return {Isa::kNeon};
#else
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return {};
  if (!__builtin_cpu_supports("avx512vbmi2")) return {Isa::kAvx2};
  return {Isa::kAvx512, Isa::kAvx2};
#endif
}

Isa choose_isa() {
  const char* setting = std::getenv("OTRO_ISA");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  std::string names;
  for (const Isa isa : supported_isas()) {
    if (wanted.empty() || wanted == isa_name(isa)) return isa;
    names += join(" ", isa_name(isa));
  }
  if (names.empty()) fail("this processor has no AVX2, which otro needs to stay oblivious");
  fail("OTRO_ISA is ", in_quotes(wanted), ", but this processor has only:", names);
}

}  // namespace

Isa active_isa() {
  static const Isa isa = choose_isa();
  return isa;
}

std::string_view isa_name(Isa isa) {
  if (isa == Isa::kNeon) return "neon";
  return isa == Isa::kAvx512 ? "avx512" : "avx2";
}

}  // namespace otro::ct
