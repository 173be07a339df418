#include "audit/static/image.h"

#include <gelf.h>

#include "audit/common/symbols.h"
#include "base/fail.h"
#include "base/file.h"

namespace otro::audit {
namespace {

std::vector<Image::Function> functions_in(Elf* elf, Elf_Scn* symbol_table, size_t section) {
  GElf_Shdr header;
  gelf_getshdr(symbol_table, &header);
  Elf_Data* symbols = elf_getdata(symbol_table, nullptr);
  std::vector<Image::Function> functions;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; ++i) {
    const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (symbol.st_shndx != section || GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    if (name != nullptr) functions.push_back({demangled(name), symbol.st_value, symbol.st_size});
  }
  return functions;
}

}  // namespace

Image::Image(const std::string& path) : file_(File::open(path).map()) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      elf_memory(const_cast<char*>(file_.data()), file_.size()), elf_end);
  GElf_Ehdr file;
  size_t names = 0;
  if (gelf_getehdr(elf.get(), &file) == nullptr || file.e_type == ET_REL ||
      elf_getshdrstrndx(elf.get(), &names) != 0) {
    fail("not an executable or a shared library");
  }
  if (file.e_machine != EM_X86_64) throw Unavailable{"it reads x86-64 code only"};

  Elf_Scn* symbol_table = nullptr;
  size_t kernel_index = 0;
  GElf_Shdr header;
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(elf.get(), next)) != nullptr;) {
    if (gelf_getshdr(next, &header) == nullptr) fail("the file is damaged");
    if (header.sh_type == SHT_SYMTAB) symbol_table = next;
    if (header.sh_type != SHT_PROGBITS ||
        (header.sh_flags & (SHF_ALLOC | SHF_WRITE)) != SHF_ALLOC) {
      continue;
    }
    if (header.sh_offset > file_.size() || header.sh_size > file_.size() - header.sh_offset) {
      fail("the file is cut short");
    }
    const auto* bytes = reinterpret_cast<const uint8_t*>(file_.data() + header.sh_offset);
    read_only_.push_back(
        {header.sh_addr, {bytes, header.sh_size}, (header.sh_flags & SHF_EXECINSTR) != 0});
    const char* name = elf_strptr(elf.get(), names, header.sh_name);
    if (name == nullptr || name != std::string_view("otro_kernels")) continue;
    kernel_section = read_only_.back();
    kernel_index = elf_ndxscn(next);
  }
  if (kernel_index == 0) fail("it has no otro_kernels section, so it does not hold otro");
  if (symbol_table != nullptr) kernels = functions_in(elf.get(), symbol_table, kernel_index);
  if (kernels.empty()) throw Unavailable{"the file is stripped of its symbols"};
}

Image::Image(std::span<const uint8_t> code)
    : kernel_section{0, code, true}, kernels{{"", 0, code.size()}}, read_only_{kernel_section} {}

std::span<const uint8_t> Image::code_at(uint64_t address) const {
  for (const Section& section : read_only_) {
    const uint64_t offset = address - section.address;
    if (section.is_code && offset < section.bytes.size()) return section.bytes.subspan(offset);
  }
  return {};
}

bool Image::is_read_only(uint64_t address) const {
  return std::ranges::any_of(read_only_, [&](const Section& section) {
    return address - section.address < section.bytes.size();
  });
}

}  // namespace otro::audit
