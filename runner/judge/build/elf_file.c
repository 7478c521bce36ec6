#include "judge/build/elf_file.h"

#include <fcntl.h>
#include <unistd.h>

ElfFile elf_file_open(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    return (ElfFile){fd, fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL)};
}

void elf_file_close(ElfFile *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
}
