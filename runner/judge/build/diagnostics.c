#include "judge/build/diagnostics.h"

#include "judge/build/pasted_text.h"
#include "judge/build/toolchain.h"

#include <libiberty/demangle.h>

enum { MAX_ERRORS = 10, MAX_LOG_BYTES = 8000, MAX_MESSAGE_BYTES = 600 };

static GRegex *line_pattern(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
}

static int number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

static Finding *error_finding(const char *words)
{
    g_autofree char *library = text_match("^((?:" TOOLKIT_LIBRARIES ")\\w*\\.h): No such file", words, 1);
    if (library)
        return finding_error(KIND_UNSUPPORTED, "This toolkit lacks %s, so the program could not be checked.",
                             library);
    // Code that needs a newer GPU than any simulated one, or a launch from a kernel, is not the user's fault.
    g_autofree char *needed = text_match("requires \\.target sm_(\\d+)", words, 1);
    if (needed && strtol(needed, NULL, 10) > HOPPER_ARCHITECTURE)
        return finding_error(KIND_UNSUPPORTED, "The simulator has no GPU newer than sm_%d, but here: %.*s",
                             HOPPER_ARCHITECTURE, MAX_MESSAGE_BYTES, words);
    if (strstr(words, "requires separate compilation"))
        return finding_error(KIND_UNSUPPORTED,
                             "The simulator has no launches from the device, but here: %.*s",
                             MAX_MESSAGE_BYTES, words);
    Finding *finding = finding_error(KIND_COMPILE_ERROR, "%.*s", MAX_MESSAGE_BYTES, words);
    if (strstr(words, ": No such file") || strstr(words, "' file not found")) // from GCC and from Clang
        finding_set_cause(finding, (Cause){.id = CAUSE_MISSING_HEADER});
    return finding;
}

static void attach_log(Finding *finding, const char *log)
{
    g_autofree char *start = g_strndup(log, MAX_LOG_BYTES);
    finding->log = finding_text(finding, "%s", g_strchomp(start));
}

// An error inside a toolkit header is charged to the user's line that the compiler names next, or last
// before.
static void cite_users_line(const Toolchain *toolchain, const char *log, int from, Finding *finding)
{
    g_autoptr(GRegex) regex =
        line_pattern("(?|at line (?<n>\\d+) of (?<f>.+)$)|(?:^|from )(/[^:\n]+):(\\d+)[:,]");
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *best = NULL;
    int line = 0, start = 0;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match) && start < from;
         g_match_info_next(match, NULL)) {
        bool instantiation = number_in(match, 1) > 0;
        g_autofree char *file = g_match_info_fetch(match, instantiation ? 2 : 3);
        if (toolchain_owns(toolchain, file))
            continue;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        g_free(best);
        best = g_steal_pointer(&file);
        line = number_in(match, instantiation ? 1 : 4);
    }
    if (best)
        finding_cite(finding, best, line, 0);
}

// nvcc's front end: FILE "(" LINE "): error" ...; the host compiler: FILE ":" LINE ":" COLUMN ": error" ...
static void add_source_errors(const Toolchain *toolchain, const char *log, FindingList *findings)
{
    g_autoptr(GRegex) regex = line_pattern("^(\\S.*?)(?|\\((\\d+)\\)()|:(\\d+)(?::(\\d+))?): "
                                           "(?:catastrophic |fatal |internal )?[Ee]rror(?: #[\\w-]+)?: (.*)");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match) && findings->count < MAX_ERRORS;
         g_match_info_next(match, NULL)) {
        g_autofree char *file = g_match_info_fetch(match, 1);
        g_autofree char *words = g_match_info_fetch(match, 4);
        Finding *finding = error_finding(words);
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (toolchain_owns(toolchain, file))
            cite_users_line(toolchain, log, start, finding);
        else if (!strstr(file, "/unit.cudafe1."))
            finding_cite(finding, file, number_in(match, 2), number_in(match, 3));
        finding_list_add(findings, finding);
    }
}

// The source line that the PTX's last ".loc" before that line names.
static void cite_ptx_line(const Toolchain *toolchain, const char *ptx_path, long line, Finding *finding)
{
    g_autofree char *ptx = NULL;
    if (!g_file_get_contents(ptx_path, &ptx, NULL, NULL))
        return;
    const char *location = NULL;
    for (const char *at = ptx; at && line-- > 0; at = strchr(at + 1, '\n'))
        if (g_str_has_prefix(at, "\n\t.loc"))
            location = at + strlen("\n\t.loc");
    if (!location)
        return;
    char *rest = NULL;
    g_autofree char *pattern = g_strdup_printf("^\\s*\\.file\\s+%ld \"(.*?)\"", strtol(location, &rest, 10));
    g_autofree char *file = text_match(pattern, ptx, 1);
    if (file && !toolchain_owns(toolchain, file))
        finding_cite(finding, file, (int)strtol(rest, NULL, 10), 0);
}

// "ns::scale" from "_ZN2ns5scaleEPi".
static char *plain_name(const char *symbol)
{
    char *name = cplus_demangle_v3(symbol, 0);
    return name ? name : g_strdup(symbol);
}

// "ptxas" [FILE ", line " N ";"] ("error" | "fatal") ":" WORDS
static void add_assembler_errors(const Toolchain *toolchain, Unit *unit, const char *log,
                                 const char *ptx_path)
{
    g_autoptr(GRegex) regex =
        line_pattern("^ptxas (?:.*, line (\\d+); )?(?:error|fatal) *: (?!Ptx assembly aborted)(.*)");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, log, 0, &match);
         g_match_info_matches(match) && unit->findings.count < MAX_ERRORS; g_match_info_next(match, NULL)) {
        g_autofree char *words = g_match_info_fetch(match, 2);
        g_autofree char *symbol = text_match("(?:function|variable|symbol) '(\\w+)'", words, 1);
        g_autofree char *name = symbol ? plain_name(symbol) : NULL;
        g_autofree char *identifier = name ? text_match("(\\w+)(?:<|$)", name, 1) : NULL;
        g_autofree char *readable = symbol ? text_replace(words, symbol, name) : g_strdup(words);
        Finding *finding = error_finding(readable);
        if (number_in(match, 1) > 0)
            cite_ptx_line(toolchain, ptx_path, number_in(match, 1), finding);
        else if (identifier)
            source_file_cite(unit->file, identifier, finding);
        finding_list_add(&unit->findings, finding);
    }
}

static Finding *exhaustion(const Finished *step, const char *log)
{
    if (step->ending == ENDED_CPU_LIMIT || strstr(log, "CPU time limit exceeded"))
        return finding_error(KIND_LIMIT, "The compiler ran out of time on this file.");
    if (strstr(log, "File size limit exceeded") || (step->ending == ENDED_SIGNAL && step->code == SIGXFSZ))
        return finding_error(KIND_LIMIT, "This file expands to more than the compiler may write.");
    if (g_regex_match_simple("out of memory|memory exhausted|bad_alloc|Killed signal", log,
                             G_REGEX_RAW | G_REGEX_CASELESS, 0) ||
        step->ending == ENDED_MEMORY_LIMIT || (step->ending == ENDED_SIGNAL && step->code == SIGKILL))
        return finding_error(KIND_LIMIT, "The compiler ran out of memory on this file.");
    return NULL;
}

static Finding *unexplained(const Finished *step, const char *log, const char *tool)
{
    Finding *finding = exhaustion(step, log);
    if (finding)
        return finding;
    if (step->ending == ENDED_SIGNAL)
        return finding_error(KIND_COMPILE_ERROR, "The %s crashed on this file (%s).", tool,
                             g_strsignal(step->code));
    g_autofree char *words = text_match("^.*\\S.*", log, 0);
    return finding_error(KIND_COMPILE_ERROR, "The %s failed: %.*s", tool, MAX_MESSAGE_BYTES,
                         words ? words : "it gave no reason.");
}

void diagnose_compiler(const Toolchain *toolchain, Unit *unit, const Finished *step, const char *ptx_path)
{
    g_autofree char *said =
        g_strconcat(step->streams[STREAM_ERROR]->str, step->streams[STREAM_OUT]->str, NULL);
    g_autoptr(GRegex) statistics = line_pattern("^(ptxas info .*| +\\d+ bytes stack frame.*)\n");
    g_autofree char *log = g_regex_replace_literal(statistics, said, -1, 0, "", 0, NULL);
    add_source_errors(toolchain, log, &unit->findings);
    add_assembler_errors(toolchain, unit, log, ptx_path);
    if (unit->findings.count == 0)
        finding_list_add(&unit->findings, unexplained(step, log, "compiler"));
    Finding *pasted =
        unit->findings.items[0]->kind == KIND_COMPILE_ERROR ? pasted_text_find(unit->file) : NULL;
    if (pasted) {
        finding_list_clear(&unit->findings);
        finding_list_add(&unit->findings, pasted);
    } else if (*log) {
        attach_log(unit->findings.items[0], log);
    }
}

static Finding *undefined_symbol(const Unit *units, const char *symbol, bool cited)
{
    if (g_str_equal(symbol, "main"))
        return finding_error(
            KIND_COMPILE_ERROR,
            "There is no main function. `warpbook check` takes a whole program: name all its source files.");
    if (units[0].file->is_answer && !cited)
        return finding_error(KIND_COMPILE_ERROR,
                             "The exercise calls %s, which this file does not define. Keep its name and "
                             "parameters as they were.",
                             symbol);
    return finding_error(KIND_COMPILE_ERROR, "%s is used but never defined.", symbol);
}

// [FILE ":" LINE ":"] ... "undefined reference to `" SYMBOL "'"
static void add_undefined(const Unit *units, size_t count, const char *log, FindingList *findings)
{
    g_autoptr(GRegex) regex =
        line_pattern("^(?:\\S*ld\\S*: )?(?:(/[^\n]*?):(\\d+))?.*?: undefined reference to `(.*)'");
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(Words) seen = words_new();
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match) && findings->count < MAX_ERRORS;
         g_match_info_next(match, NULL)) {
        g_autofree char *file = g_match_info_fetch(match, 1);
        g_autofree char *symbol = g_match_info_fetch(match, 3);
        if (g_strv_contains(words_list(seen), symbol))
            continue;
        words_add(seen, symbol, NULL);
        bool cited = false;
        for (size_t i = 0; i < count; i++)
            cited |= g_str_has_prefix(file, units[i].built_in) && !strstr(file, "/unit.cudafe1.");
        Finding *finding = undefined_symbol(units, symbol, cited);
        g_autofree char *name = text_match("(\\w+)(?:\\(|$)", symbol, 1);
        if (cited)
            finding_cite(finding, file, number_in(match, 2), 0);
        else if (name)
            source_file_cite(units[0].file, name, finding);
        finding_list_add(findings, finding);
    }
}

void diagnose_linker(const Unit *units, size_t count, const Finished *link, FindingList *findings)
{
    const char *log = link->streams[STREAM_ERROR]->str;
    g_autofree char *twice = text_match("multiple definition of `(.*?)'", log, 1);
    g_autofree char *library = text_match("cannot find (-l[^:\n]*)", log, 1);
    if (twice) {
        Finding *finding = finding_error(KIND_COMPILE_ERROR, "%s is defined twice%s.", twice,
                                         units[0].file->is_answer ? ": the exercise brings its own" : "");
        g_autofree char *name = text_match("(\\w+)(?:\\(|$)", twice, 1);
        for (size_t i = 0; name && i < count; i++)
            source_file_cite(units[i].file, name, finding);
        finding_list_add(findings, finding);
    } else if (library) {
        finding_list_add(
            findings, finding_error(KIND_COMPILE_ERROR, "The linker cannot find the library %s.", library));
    } else {
        add_undefined(units, count, log, findings);
    }
    if (findings->count == 0) {
        finding_list_add(findings, unexplained(link, log, "linker"));
        attach_log(findings->items[0], log);
    }
    for (size_t i = 0; i < count; i++)
        unit_rename_findings(&units[i], findings);
}
