#include "judge/build/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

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
    int fd = open(object, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    char *found = NULL;
    for (Elf_Scn *section = NULL; !found && (section = elf_nextscn(elf, section));)
        found = find_in_table(elf, section, test);
    elf_end(elf);
    close(fd);
    return found;
}
