#include "judge/build/symbols.h"

#include "judge/build/elf_file.h"

static char *find_in_table(Elf *elf, Elf_Scn *section, SymbolTest test)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
        return NULL;
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    // The local symbols come first, and sh_info counts them.
    for (int i = (int)header.sh_info; gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && test(name, symbol.st_shndx != SHN_UNDEF))
            return g_strdup(name);
    }
    return NULL;
}

char *symbols_find(const char *object, SymbolTest test)
{
    g_auto(ElfFile) file = elf_file_open(object);
    char *found = NULL;
    for (Elf_Scn *section = NULL; !found && (section = elf_nextscn(file.elf, section));)
        found = find_in_table(file.elf, section, test);
    return found;
}
