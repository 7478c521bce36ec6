#include "judge/build/evasion.h"

#include "judge/build/preprocessed.h"
#include "judge/build/symbols.h"
#include "judge/build/toolchain.h"

#include <dlfcn.h>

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

static bool line_has(const PreprocessedLine *reader, const char *word)
{
    return memmem(reader->text, reader->length, word, strlen(word)) != NULL;
}

// Whether the line has a match outside its string literals.
static bool code_matches(const PreprocessedLine *reader, const char *pattern)
{
    g_autofree char *line = g_strndup(reader->text, reader->length);
    g_autofree char *outside_strings =
        g_strconcat("'(?:\\\\.|\")'(*SKIP)(*FAIL)|",
                    strstr(line, "R\"") ? "" : "\"(?:\\\\.|[^\"\\\\])*+\"(*SKIP)(*FAIL)|", pattern, NULL);
    return g_regex_match_simple(outside_strings, line, G_REGEX_RAW, 0);
}

static Finding *evasion(const SourceFile *file, const char *what)
{
    if (!file->is_graded)
        return finding_error(KIND_UNSUPPORTED, "This program %s, so it cannot be checked.", what);
    return finding_error(KIND_COMPILE_ERROR,
                         "This file %s. An answer must leave all of its code open to the checker.", what);
}

static Finding *evasion_at(const Toolchain *toolchain, const SourceFile *file, const PreprocessedLine *reader,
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
    g_auto(PreprocessedLine) reader = {.next = evidence->host_code};
    g_autofree char *copies = g_path_get_dirname(evidence->copy); // its headers are there too
    bool skipped = false;
    while (preprocessed_next(&reader)) {
        if (g_str_has_prefix(reader.text, "#if 0") || g_str_has_prefix(reader.text, "#endif"))
            skipped = reader.text[1] == 'i';
        if (skipped)
            continue;
        // A macro of the user's can put an attribute into a system header, so those are read too.
        if (line_has(&reader, "sanitize") &&
            code_matches(&reader,
                         "\\b(__)?(no_sanitize(_thread)?|disable_sanitizer_instrumentation)(__)?\\b"))
            return evasion_at(toolchain, file, &reader, "switches off the instrumentation of host code");
        // In a project, any of its headers may be the student's.
        if (!file->is_graded || !reader.file ||
            (file->is_answer ? !g_str_has_prefix(reader.file, copies)
                             : toolchain_owns(toolchain, reader.file)))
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
    g_auto(PreprocessedLine) reader = {.next = preprocessed};
    while (preprocessed_next(&reader)) {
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
    static const char *const never[] = {"warpbook_sim", "_ZN2wb",  "_ZNK2wb",     "_Z5driveRN2wb",
                                        "__real_",      "__wrap_", "__sanitizer_"};
    for (size_t i = 0; i < G_N_ELEMENTS(never); i++)
        if (g_str_has_prefix(symbol, never[i]))
            return true;
    if (!defined)
        return g_str_has_prefix(symbol, "Annotate"); // ThreadSanitizer's annotations can declare an order
    // These would replace the simulator's own. A name that the C library does not have is only a name.
    return g_str_has_prefix(symbol, "__tsan_") || g_str_has_prefix(symbol, "__cuda") ||
           (g_str_has_prefix(symbol, "pthread_") && dlsym(RTLD_DEFAULT, symbol));
}

static Finding *find_reserved(const SourceFile *file, const Evidence *evidence)
{
    g_autofree char *symbol = evidence->object ? symbols_find(evidence->object, is_reserved) : NULL;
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
    if (finding || !file->is_graded)
        return finding;
    if ((finding = find_written_directive(toolchain, file, evidence->device)) ||
        (finding = find_written_directive(toolchain, file, evidence->host)) ||
        (finding = find_forged_location(file, evidence->ptx)))
        return finding;
    return find_reserved(file, evidence);
}
