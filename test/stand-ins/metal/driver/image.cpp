#include "image.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "report.h"

namespace standin {
namespace {

// One for each symbol, since a 32-bit offset may not reach the symbol itself.
struct Stub {
  char *address;
  // jmp *address(%rip)
  unsigned char jump[8] = {0xff, 0x25, 0xf2, 0xff, 0xff, 0xff};
};

template <typename T>
std::span<const T> entriesOf(const std::string &object, const Elf64_Shdr &section) {
  return {reinterpret_cast<const T *>(object.data() + section.sh_offset), section.sh_size / sizeof(T)};
}

void relocate(char *place, const Elf64_Rela &relocation, Stub &stub) {
  auto store = [&](auto value) { std::memcpy(place, &value, sizeof value); };
  auto storeOffsetTo = [&](void *target) { store(int32_t(static_cast<char *>(target) + relocation.r_addend - place)); };
  switch (ELF64_R_TYPE(relocation.r_info)) {
    case R_X86_64_64: return store(stub.address + relocation.r_addend);
    case R_X86_64_PC32: return storeOffsetTo(stub.address);
    case R_X86_64_PLT32:
      return storeOffsetTo(std::abs(stub.address - place) < INT32_MAX / 2 ? stub.address : (char *)stub.jump);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX: return storeOffsetTo(&stub.address);
    default: throw Violation{text("the stand-in cannot link relocation type %lu", ELF64_R_TYPE(relocation.r_info))};
  }
}

}  // namespace

Image::Image(const std::string &object, const std::function<void *(const std::string &)> &resolve) {
  require(object.starts_with(ELFMAG), "a cached kernel is damaged; delete " COMPILER_FOLDER);
  auto *header = reinterpret_cast<const Elf64_Ehdr *>(object.data());
  std::span sections(reinterpret_cast<const Elf64_Shdr *>(object.data() + header->e_shoff), header->e_shnum);
  const Elf64_Shdr &table = *std::ranges::find(sections, Elf64_Word(SHT_SYMTAB), &Elf64_Shdr::sh_type);
  auto symbols = entriesOf<Elf64_Sym>(object, table);

  // The stubs come first, and then the sections.
  size = symbols.size() * sizeof(Stub);
  std::vector<size_t> offsets;
  for (const Elf64_Shdr &section : sections) {
    offsets.push_back(size = (size + 63) / 64 * 64);
    if (section.sh_flags & SHF_ALLOC) size += section.sh_size;
  }
  memory = static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (memory == MAP_FAILED) throw std::bad_alloc();
  for (size_t index = 0; const Elf64_Shdr &section : sections) {
    char *start = memory + offsets[index++];
    if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOBITS)
      object.copy(start, section.sh_size, section.sh_offset);
  }

  auto *stubs = reinterpret_cast<Stub *>(memory);
  for (size_t index = 1; index < symbols.size(); index++) {
    const Elf64_Sym &symbol = symbols[index];
    const char *name = object.data() + sections[table.sh_link].sh_offset + symbol.st_name;
    if (symbol.st_shndx == SHN_UNDEF) stubs[index] = {static_cast<char *>(resolve(name))};
    else if (symbol.st_shndx < sections.size()) stubs[index] = {memory + offsets[symbol.st_shndx] + symbol.st_value};
    if (ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL) exported[name] = stubs[index].address;
  }
  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type != SHT_RELA || !(sections[section.sh_info].sh_flags & SHF_ALLOC)) continue;
    for (const Elf64_Rela &relocation : entriesOf<Elf64_Rela>(object, section))
      relocate(memory + offsets[section.sh_info] + relocation.r_offset, relocation,
               stubs[ELF64_R_SYM(relocation.r_info)]);
  }
  mprotect(memory, size, PROT_READ | PROT_EXEC);
}

Image::~Image() { munmap(memory, size); }

}  // namespace standin
