#include "audit/common/symbols.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <fstream>

#include "audit/common/context.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

// Only what is in the files themselves: the standard search may ask a server.
int no_debug_file(Dwfl_Module* /*module*/, void** /*user*/, const char* /*name*/,
                  Dwarf_Addr /*base*/, const char* /*file*/, const char* /*link*/,
                  GElf_Word /*checksum*/, char** /*found*/) {
  return -1;
}

const Dwfl_Callbacks kCallbacks = {dwfl_linux_proc_find_elf, no_debug_file, nullptr, nullptr};

// Clang writes no index of address ranges, so the units are tried in turn.
Dwarf_Die* unit_at(Dwfl_Module* module, uint64_t address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = nullptr;
  while ((unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr) {
    if (dwarf_haspc(unit, address - bias) == 1) break;
  }
  return unit;
}

// Adds the calls that were inlined to make the instruction, the outermost first.
void add_inlined_calls(Dwarf_Die* scope, uint64_t address, Dwarf_Files* files,
                       std::vector<Site>& calls) {
  Dwarf_Die child;
  for (int next = dwarf_child(scope, &child); next == 0; next = dwarf_siblingof(&child, &child)) {
    const bool has_it = dwarf_haspc(&child, address) == 1;
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    if (has_it && dwarf_formudata(dwarf_attr(&child, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(&child, DW_AT_call_line, &attribute), &line) == 0) {
      const char* path = dwarf_filesrc(files, file, nullptr, nullptr);
      if (path != nullptr) calls.push_back({"", source_name(path), static_cast<int>(line)});
    }
    if (has_it || dwarf_tag(&child) == DW_TAG_namespace) {
      add_inlined_calls(&child, address, files, calls);
    }
  }
}

}  // namespace

bool is_helper(const Site& site) {
  return site.line == 0 || site.file.starts_with("/usr/") || site.file.starts_with(".") ||
         site.file.contains("/include/c++/") || site.file.ends_with("ct/vector.h") ||
         site.file.ends_with("ct/secret.h");
}

std::string demangled(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

Symbols::Symbols() : modules_(dwfl_begin(&kCallbacks), dwfl_end) {}

void Symbols::add_file(const std::string& path, uint64_t bias) {
  dwfl_report_begin_add(modules_.get());
  Dwfl_Module* module = dwfl_report_elf(modules_.get(), path.c_str(), path.c_str(), -1, bias, true);
  dwfl_report_end(modules_.get(), nullptr, nullptr);
  if (module == nullptr || main_size_ != 0) return;
  Dwarf_Addr end = 0;
  dwfl_module_info(module, nullptr, &main_start_, &end, nullptr, nullptr, nullptr, nullptr);
  main_size_ = end - main_start_;
}

void Symbols::add_process(int id) {
  // The executable has the lowest address.
  std::ifstream maps(join("/proc/", id, "/maps"));
  uint64_t lowest = 0;
  maps >> std::hex >> lowest;
  dwfl_linux_proc_report(modules_.get(), id);
  dwfl_report_end(modules_.get(), nullptr, nullptr);
  Dwarf_Addr end = 0;
  dwfl_module_info(dwfl_addrmodule(modules_.get(), lowest), nullptr, &main_start_, &end, nullptr,
                   nullptr, nullptr, nullptr);
  main_size_ = end - main_start_;
}

Site Symbols::site_of(uint64_t address) const {
  Dwfl_Module* module = dwfl_addrmodule(modules_.get(), address);
  if (module == nullptr) return {join("0x", std::hex, address)};
  Dwarf_Addr start = 0;
  const char* object =
      dwfl_module_info(module, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr);
  const char* symbol = dwfl_module_addrname(module, address);
  const std::string function =
      symbol != nullptr ? demangled(symbol) : join("+0x", std::hex, address - start);

  std::vector<Site> calls;
  Dwarf_Addr bias = 0;
  Dwarf_Files* files = nullptr;
  Dwarf_Die* unit = unit_at(module, address, bias);
  if (unit != nullptr && dwarf_getsrcfiles(unit, &files, nullptr) == 0) {
    add_inlined_calls(unit, address - bias, files, calls);
    Dwarf_Line* line = dwarf_getsrc_die(unit, address - bias);
    if (int number = 0; dwarf_lineno(line, &number) == 0) {
      calls.push_back({"", source_name(dwarf_linesrc(line, nullptr, nullptr)), number});
    }
  }
  while (calls.size() > 1 && is_helper(calls.back())) calls.pop_back();
  if (calls.empty()) return {function, object};
  return {function, calls.back().file, calls.back().line};
}

}  // namespace otro::audit
