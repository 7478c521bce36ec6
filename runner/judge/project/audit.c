#include "judge/project/audit.h"

#include "book/paths.h"
#include "judge/build/elf_file.h"

typedef struct {
    bool has_code, has_device_code, has_lines, instrumented;
} ObjectTraits;

static bool has_string(Elf_Scn *section, const char *text)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text) + 1);
}

static ObjectTraits traits_of(Elf *elf)
{
    ObjectTraits traits = {0};
    size_t names = 0;
    GElf_Shdr header;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (!name || header.sh_size == 0)
            continue;
        traits.has_code |= header.sh_flags & SHF_EXECINSTR || g_str_has_prefix(name, ".gnu.lto_");
        traits.has_device_code |= g_str_equal(name, ".nv_fatbin") || g_str_equal(name, "__nv_relfatbin");
        traits.has_lines |= g_str_equal(name, ".debug_line");
        // The instrumentation gives every file a constructor that calls this.
        traits.instrumented |= header.sh_type == SHT_STRTAB && has_string(section, "__tsan_init");
    }
    return traits;
}

static bool is_checkable(ObjectTraits traits)
{
    return !(traits.has_code || traits.has_device_code) || (traits.instrumented && traits.has_lines);
}

static bool lacks_device_code(ObjectTraits traits)
{
    return !traits.has_device_code;
}

// A linker script has no objects of its own, and the trace names those that it brings.
static bool all_objects(const char *path, bool (*test)(ObjectTraits))
{
    g_auto(ElfFile) file = elf_file_open(path);
    bool all = elf_kind(file.elf) != ELF_K_ELF || test(traits_of(file.elf));
    Elf_Cmd command = elf_kind(file.elf) == ELF_K_AR ? ELF_C_READ_MMAP : ELF_C_NULL;
    for (Elf *member; all && (member = elf_begin(file.fd, command, file.elf)); elf_end(member)) {
        all = elf_kind(member) != ELF_K_ELF || test(traits_of(member));
        command = elf_next(member);
    }
    return all;
}

bool audit_is_checkable(const char *path)
{
    return all_objects(path, is_checkable);
}

static bool has_any_prefix(const char *path, const Words *prefixes)
{
    for (const char *const *prefix = words_list(prefixes); *prefix; prefix++)
        if (g_str_has_prefix(path, *prefix))
            return true;
    return false;
}

// line = PATH | "(" ARCHIVE ")" MEMBER | ARCHIVE "(" MEMBER ")". An archive alone was only searched.
static char *linked_file(const char *line)
{
    g_autofree char *archive = text_match("^(?|\\((.+)\\)[^/]+|(.+)\\([^/]+\\))$", line, 1);
    return archive || !g_str_has_suffix(line, ".a") ? realpath(archive ? archive : line, NULL) : NULL;
}

void audit_link(const char *trace, const Words *system_prefixes, const Words *ours, Words *unchecked)
{
    g_auto(GStrv) lines = g_strsplit(trace, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = realpath(paths_lib(), NULL);
    g_autofree char *simulator = g_strconcat(folder, "/", NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *path = linked_file(*line);
        if (!path || !g_hash_table_add(seen, g_strdup(path)) || g_strv_contains(words_list(ours), *line) ||
            g_str_has_prefix(path, simulator))
            continue;
        if (!all_objects(path, has_any_prefix(path, system_prefixes) ? lacks_device_code : is_checkable))
            words_add(unchecked, path, NULL);
    }
}
