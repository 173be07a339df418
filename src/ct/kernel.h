// A kernel is a struct of pointers and public sizes, with a `run` that is built once for each
// instruction set from a *.kernel.cpp file. The struct is the kernel's one public descriptor: all
// else that it loads counts as secret. It allocates nothing and calls nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace otro::ct {

enum class Isa : uint8_t { kAvx512, kAvx2, kNeon };

// The widest path that this processor has, or the one that OTRO_ISA names.
Isa active_isa();
std::string_view isa_name(Isa isa);
constexpr size_t vector_bytes(Isa isa) {
  if (isa == Isa::kNeon) return 16;
  return isa == Isa::kAvx512 ? 64 : 32;
}

template <class Kernel>
void run(const Kernel& kernel) {
#ifdef __aarch64__
  kernel.template run<Isa::kNeon>();
#else
  if (active_isa() == Isa::kAvx512) {
    kernel.template run<Isa::kAvx512>();
  } else {
    kernel.template run<Isa::kAvx2>();
  }
#endif
}

}  // namespace otro::ct

// In the struct.
#define OTRO_DECLARE_KERNEL \
  template <otro::ct::Isa>  \
  void run() const

// In the *.kernel.cpp file, in front of the body.
#define OTRO_KERNEL(Kernel)                                        \
  template <>                                                      \
  __attribute__((section("otro_kernels"), noinline, flatten)) void \
  Kernel::run<otro::ct::Isa::OTRO_KERNEL_ISA>() const
