// An object, an archive or a library, open for libelf.
#pragma once
#include <gelf.h>
#include <glib.h>

typedef struct {
    int fd;
    Elf *elf; // NULL if the file cannot be read
} ElfFile;

ElfFile elf_file_open(const char *path);
void elf_file_close(ElfFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ElfFile, elf_file_close)
