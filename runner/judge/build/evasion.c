#include "judge/build/evasion.h"

#include "judge/build/toolchain.h"

#include <elf.h>

#define SPLICES "(?:\\\\[ \\t\\f\\x0b]*\\n)*"
#define BLANKS "(?:[ \\t\\f\\x0b]|\\\\[ \\t\\f\\x0b]*\\n)*+"

char *evasion_disarm(const char *code)
{
    // No other directive starts with a digit or an l. A comment there could hide either.
    static const char pattern[] =
        "((?:^|\\A\xEF\xBB\xBF|\\*" SPLICES "/)" BLANKS "(?:#|%" SPLICES ":))(?=" BLANKS "[\\dl/])";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    char *disarmed = g_regex_replace(regex, code, -1, 0,
                                     "\\1error an answer may not renumber or rename its lines: ", 0, NULL);
    return disarmed ? disarmed : g_strdup("#error this file is too tangled to read\n");
}

// Walks preprocessed text, keeping track of the source line.
typedef struct {
    const char *next;
    const char *text; // the current line
    size_t length;
    char *file;
    int line;
} Reader;

static void reader_clear(Reader *reader)
{
    g_free(reader->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

// marker = "# " LINE [STRING]
static bool read_line(Reader *reader)
{
    while (reader->next && *reader->next) {
        const char *text = reader->text = reader->next;
        const char *end = strchrnul(text, '\n');
        reader->length = (size_t)(end - text);
        reader->next = *end ? end + 1 : end;
        reader->line++;
        if (text[0] != '#' || text[1] != ' ' || !g_ascii_isdigit(text[2]))
            return true;
        reader->line = (int)strtol(text + 2, NULL, 10) - 1;
        const char *open = memchr(text, '"', reader->length), *close = memrchr(text, '"', reader->length);
        if (open != close) {
            g_free(reader->file);
            reader->file = g_strndup(open + 1, (size_t)(close - open - 1));
        }
    }
    return false;
}

static bool line_has(const Reader *reader, const char *word)
{
    return memmem(reader->text, reader->length, word, strlen(word)) != NULL;
}

// Whether the line has a match outside its string literals.
static bool code_matches(const Reader *reader, const char *pattern)
{
    g_autofree char *line = g_strndup(reader->text, reader->length);
    g_autofree char *outside_strings =
        g_strconcat("'(?:\\\\.|\")'(*SKIP)(*FAIL)|",
                    strstr(line, "R\"") ? "" : "\"(?:\\\\.|[^\"\\\\])*+\"(*SKIP)(*FAIL)|", pattern, NULL);
    return g_regex_match_simple(outside_strings, line, G_REGEX_RAW, 0);
}

static Finding *evasion(const SourceFile *file, const char *what)
{
    if (!file->is_answer)
        return finding_error(KIND_UNSUPPORTED, "This program %s, so it cannot be checked.", what);
    return finding_error(KIND_COMPILE_ERROR,
                         "This file %s. An answer must leave all of its code open to the checker.", what);
}

static Finding *evasion_at(const Toolchain *toolchain, const SourceFile *file, const Reader *reader,
                           const char *what)
{
    Finding *finding = evasion(file, what);
    if (reader->file && !toolchain_owns(toolchain, reader->file))
        finding_cite(finding, reader->file, reader->line, 0);
    return finding;
}

// nvcc leaves device code in the host's copy, between "#if 0" and "#endif".
static Finding *find_in_host_code(const Toolchain *toolchain, const SourceFile *file,
                                  const Evidence *evidence)
{
    g_auto(Reader) reader = {.next = evidence->host_code};
    bool skipped = false;
    while (read_line(&reader)) {
        if (g_str_has_prefix(reader.text, "#if 0") || g_str_has_prefix(reader.text, "#endif"))
            skipped = reader.text[1] == 'i';
        if (skipped)
            continue;
        // A macro of the user's can put an attribute into a system header, so those are read too.
        if (line_has(&reader, "sanitize") &&
            code_matches(&reader,
                         "\\b(__)?(no_sanitize(_thread)?|disable_sanitizer_instrumentation)(__)?\\b"))
            return evasion_at(toolchain, file, &reader, "switches off the instrumentation of host code");
        if (!file->is_answer || g_strcmp0(reader.file, evidence->copy) != 0)
            continue;
        if (line_has(&reader, "asm") && code_matches(&reader, "\\b(asm|__asm|__asm__)\\b"))
            return evasion_at(toolchain, file, &reader, "has assembly in host code");
        if ((line_has(&reader, "optimize") || line_has(&reader, "naked")) &&
            code_matches(&reader,
                         "(#pragma GCC|__attribute(__)?\\s*\\(\\(|gnu(__)?\\s*::).*\\b(__)?(optimize|naked)"))
            return evasion_at(toolchain, file, &reader, "sets its own compiler options for host code");
    }
    return NULL;
}

// The preprocessor indents a directive that a macro wrote, and later stages may obey it.
static Finding *find_written_directive(const Toolchain *toolchain, const SourceFile *file,
                                       const char *preprocessed)
{
    g_auto(Reader) reader = {.next = preprocessed};
    while (read_line(&reader)) {
        const char *first = reader.text + strspn(reader.text, " \t");
        if ((*first == '#' && first > reader.text && !g_str_has_prefix(first, "#pragma")) ||
            g_str_has_prefix(first, "%:"))
            return evasion_at(toolchain, file, &reader, "makes a preprocessor directive with a macro");
    }
    return NULL;
}

static Finding *find_forged_location(const SourceFile *file, const char *ptx)
{
    for (const char *begin = ptx; begin && (begin = strstr(begin, "// begin inline asm")); begin++) {
        const char *end = strstr(begin, "// end inline asm");
        g_autofree char *assembly = g_strndup(begin, end ? (size_t)(end - begin) : strlen(begin));
        if (g_regex_match_simple("\\.(loc|file)\\b", assembly, G_REGEX_RAW, 0))
            return evasion(file, "sets source locations in inline PTX");
    }
    return NULL;
}

static bool is_reserved(const char *symbol, bool defined)
{
    static const char *const never[] = {"warpbook_sim", "_ZN2wb",  "_ZNK2wb",      "_Z5driveRN2wb",
                                        "__real_",      "__wrap_", "__sanitizer_", "Annotate"};
    for (size_t i = 0; i < G_N_ELEMENTS(never); i++)
        if (g_str_has_prefix(symbol, never[i]))
            return true;
    // These would stand in for the simulator's own.
    return defined && (g_str_has_prefix(symbol, "__tsan_") || g_str_has_prefix(symbol, "pthread_") ||
                       g_str_has_prefix(symbol, "json_") || g_str_has_prefix(symbol, "__cuda"));
}

static bool within(gsize size, guint64 offset, guint64 length)
{
    return offset <= size && length <= size - offset;
}

static char *reserved_in_table(const char *image, gsize size, const Elf64_Shdr *table,
                               const Elf64_Shdr *names)
{
    if (!within(size, table->sh_offset, table->sh_size))
        return NULL;
    const Elf64_Sym *symbols = (const void *)(image + table->sh_offset);
    for (size_t i = table->sh_info; i < table->sh_size / sizeof *symbols; i++) // the global ones
        if (within(size, names->sh_offset, symbols[i].st_name) &&
            is_reserved(image + names->sh_offset + symbols[i].st_name, symbols[i].st_shndx != SHN_UNDEF))
            return g_strdup(image + names->sh_offset + symbols[i].st_name);
    return NULL;
}

static char *reserved_symbol(const char *object)
{
    g_autofree char *image = NULL;
    gsize size = 0;
    if (!object || !g_file_get_contents(object, &image, &size, NULL) || size < sizeof(Elf64_Ehdr))
        return NULL;
    const Elf64_Ehdr *header = (const void *)image;
    if (!within(size, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return NULL;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header->e_shnum)
            return reserved_in_table(image, size, &sections[i], &sections[sections[i].sh_link]);
    return NULL;
}

static Finding *find_reserved(const SourceFile *file, const Evidence *evidence)
{
    g_autofree char *symbol = reserved_symbol(evidence->object);
    // The compiler writes calls to these hooks; the source must not.
    if (!symbol && evidence->host && strstr(evidence->host, "__tsan_"))
        symbol = text_match("\\b__tsan_(?!mutex_)\\w+", evidence->host, 0);
    if (!symbol)
        return NULL;
    g_autofree char *what = g_strdup_printf("reaches into the judge, through %s", symbol);
    Finding *finding = evasion(file, what);
    source_file_cite(file, symbol, finding);
    return finding;
}

Finding *evasion_find(const Toolchain *toolchain, const SourceFile *file, const Evidence *evidence)
{
    Finding *finding = find_in_host_code(toolchain, file, evidence);
    if (finding || !file->is_answer)
        return finding;
    if ((finding = find_written_directive(toolchain, file, evidence->device)) ||
        (finding = find_written_directive(toolchain, file, evidence->host)) ||
        (finding = find_forged_location(file, evidence->ptx)))
        return finding;
    return find_reserved(file, evidence);
}
