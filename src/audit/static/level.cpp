#include "audit/common/symbols.h"
#include "audit/levels.h"
#include "audit/static/flow.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

// mov rax, [rdi]; movzx ecx, byte [rax]; mov al, [rax + rcx]; ret
constexpr uint8_t kKnownLeak[] = {0x48, 0x8B, 0x07, 0x0F, 0xB6, 0x08, 0x8A, 0x04, 0x08, 0xC3};

}  // namespace

void require_sound_library(const std::string& path) try {
  naming(path, [&] { return Image(path); });
} catch (const Unavailable&) {  // The level will say so.
}

void audit_static(const Context& context, LevelResult& result) {
  const std::string& library = context.options.library;
  const std::string path = library.empty() ? own_executable() : library;
  const Image image(path);
  const Analysis analysis = analyse(image);
  Symbols symbols;
  symbols.add_file(path, 0);
  for (const auto& [address, kind] : analysis.complaints.leaks) {
    const std::string name = Instruction::decode(image.code_at(address))->name();
    result.add({kind, symbols.site_of(address), {}, join(name, " at 0x", std::hex, address)});
  }
  for (const auto& [address, what] : analysis.complaints.doubts) {
    const Site site = symbols.site_of(address);
    result.doubt(join("it does not understand ", what, " in ", site.function, " at ", site.file,
                      ":", site.line));
  }
  if (analyse(Image(kKnownLeak)).complaints.leaks.size() != 1) result.doubt(kMissedKnownLeak);
  result.summary = join(image.kernels.size(), " kernels, ", analysis.instructions,
                        " instructions, avx512 and avx2");
}

}  // namespace otro::audit
