# Builds every *.kernel.cpp into otro_library, once for each instruction set.

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/*.kernel.cpp)

# Left to itself, a compiler adds library calls, jump tables and masked memory accesses.
set(kernel_options
    $<$<CONFIG:Debug>:-O2> -fno-builtin -fno-jump-tables -fno-stack-protector -fno-tree-vectorize
    $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>
    $<$<CXX_COMPILER_ID:Clang>:-fno-slp-vectorize>)

function(add_kernels isa)
  add_library(otro_kernels_${isa} OBJECT ${kernel_sources})
  target_compile_definitions(otro_kernels_${isa} PRIVATE OTRO_KERNEL_ISA=k${isa} HWY_COMPILE_ONLY_STATIC
                             HWY_IS_DEBUG_BUILD=0)  # Its assertions branch on values.
  target_compile_options(otro_kernels_${isa} PRIVATE ${kernel_options} ${ARGN})
  target_sources(otro_library PRIVATE $<TARGET_OBJECTS:otro_kernels_${isa}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernels(Neon -march=armv8-a+crypto)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(Avx2 -march=haswell -maes -mtune=generic)
  # Highway 1.0 wants AVX-VNNI before it offers VBMI. No kernel uses it.
  add_kernels(Avx512 -march=icelake-server -maes -mavxvnni -mtune=generic -DHWY_WANT_AVX3_DL)
else()
  message(FATAL_ERROR "otro needs x86-64 or AArch64")
endif()
