#include "judge/build/inspect.h"

#include "judge/build/compile.h"
#include "judge/build/evasion.h"
#include "judge/build/preprocessed.h"
#include "judge/build/toolchain.h"

static char *read_intermediate(const Unit *unit, const char *name)
{
    g_autofree char *path = g_build_filename(unit->folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

// marker = "# 1 " STRING " 1", where the preprocessor entered a header
static void note_headers(const Toolchain *toolchain, const Unit *unit, const char *preprocessed)
{
    g_autofree char *copies = g_strconcat(unit->folder, "/copy/", NULL);
    g_autofree char *link = g_strconcat(unit->folder, "/home", NULL);
    for (const char *at = preprocessed; at && (at = strstr(at, "\n# 1 \""));) {
        at += strlen("\n# 1 \"");
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        char *quote = strrchr(line, '"');
        if (!quote || !g_str_has_prefix(quote, "\" 1") || *line == '<')
            continue;
        *quote = '\0';
        g_autofree char *header = g_strcompress(line);
        g_autofree char *path = text_replace(header, link, unit->file->home ? unit->file->home : link);
        if (!toolchain_owns(toolchain, header) &&
            (!g_str_has_prefix(header, copies) || strstr(header, "/../")))
            cache_add_input(unit->inputs, path);
    }
}

// Preprocessing again for each GPU takes time, so it is done only for a file that can name a macro of the
// compiler's. An answer might also put such a name together from pieces; the `_` of an mbarrier instruction
// is not one.
static bool lines_may_vary(const Unit *unit)
{
    static const char names_architecture[] = "__CUDA_ARCH|_PTX_ARCH|\\bNV_(IF|DISPATCH)_";
    static const char names_reserved[] =
        "\\.b64 _, \\[%(*SKIP)(*FAIL)|"
        "\\b_+\\b|\\b_(?!_(FILE|LINE|VA_ARGS)__)\\w*[A-Z]|__has_|ARCH|\\bNV_|##|%:|\\w\\\\\\s*\\n\\w";
    if (g_regex_match_simple(unit->file->is_graded ? names_reserved : names_architecture, unit->file->code,
                             G_REGEX_RAW, 0))
        return true;
    for (SourceFile *const *header = unit->file->headers; header && *header; header++)
        if (g_regex_match_simple(names_reserved, (*header)->code, G_REGEX_RAW, 0))
            return true;
    for (void *entry = json_object_iter(unit->inputs); entry;
         entry = json_object_iter_next(unit->inputs, entry)) {
        g_autofree char *header = NULL;
        if (g_file_get_contents(json_object_iter_key(entry), &header, NULL, NULL) &&
            g_regex_match_simple(unit->file->is_graded && unit->file->home ? names_reserved
                                                                           : names_architecture,
                                 header, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

// The preprocessor may break one source line into several.
static void add_lines(const Toolchain *toolchain, const Unit *unit, const char *side,
                      const char *preprocessed)
{
    g_auto(PreprocessedLine) reader = {.next = preprocessed};
    while (preprocessed_next(&reader)) {
        if (strspn(reader.text, " \t") == reader.length || !reader.file ||
            toolchain_owns(toolchain, reader.file))
            continue;
        g_autofree char *file = unit_rename(unit, reader.file);
        g_autofree char *valid = g_utf8_make_valid(file, -1);
        g_autofree char *key = g_strdup_printf("%s %d %s", side, reader.line, valid);
        g_autofree char *piece = g_strstrip(g_strndup(reader.text, reader.length));
        g_autofree char *renamed = unit_rename(unit, piece); // __FILE__ names the copy
        const char *before = json_text_at(unit->lines, key);
        g_autofree char *text = g_strconcat(before ? before : "", renamed, NULL);
        json_object_set_new(unit->lines, key, json_text(text));
    }
}

// In a user's own program only the architecture is of interest, and only device code depends on it.
static void inspect_lines(const Toolchain *toolchain, Unit *unit, const char *device, const char *host)
{
    unit->lines = json_object();
    add_lines(toolchain, unit, "device", device);
    if (unit->file->is_graded && !unit->device_only)
        add_lines(toolchain, unit, "host", host);
}

static void find_evasion(const Toolchain *toolchain, Unit *unit, const char *device, const char *host)
{
    g_autofree char *copy = unit_compiled_path(unit);
    g_autofree char *host_code =
        unit->file->is_cuda ? read_intermediate(unit, "unit.cudafe1.cpp") : g_strdup(host);
    g_autofree char *ptx_path = compile_ptx_path(unit);
    g_autofree char *ptx = NULL;
    if (unit->file->is_graded)
        g_file_get_contents(ptx_path, &ptx, NULL, NULL);
    g_autofree char *object = unit->device_only ? NULL : g_build_filename(unit->folder, "product", NULL);
    Finding *finding =
        evasion_find(toolchain, unit->file, &(Evidence){copy, device, host, host_code, ptx, object});
    if (finding)
        finding_list_add(&unit->findings, finding);
}

void inspect_unit(const Toolchain *toolchain, Unit *unit)
{
    g_autofree char *device = read_intermediate(unit, "unit.cpp1.ii");
    g_autofree char *host = read_intermediate(unit, "unit.cpp4.ii");
    note_headers(toolchain, unit, device);
    note_headers(toolchain, unit, host);
    if (unit->purpose == UNIT_LINES ||
        (unit->purpose == UNIT_FOR_SIMULATOR && device && lines_may_vary(unit)))
        inspect_lines(toolchain, unit, device, host);
    if (unit_is_for_simulator(unit))
        find_evasion(toolchain, unit, device, host);
}

// "Function properties for " SYMBOL "\n" N " bytes stack frame" ... ["Used " N " registers"]
json_t *inspect_resources(const char *log)
{
    json_t *registers = json_object(), *frames = json_object();
    g_autoptr(GRegex) regex = g_regex_new(
        "Function properties for ([\\w$]+)\n *(\\d+) bytes stack frame.*\n(?:.*: Used (\\d+) registers)?",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        json_object_set_new(frames, groups[1], json_integer(strtol(groups[2], NULL, 10)));
        if (groups[3])
            json_object_set_new(registers, groups[1], json_integer(strtol(groups[3], NULL, 10)));
    }
    return json_pack("{so so}", "registers", registers, "stack_frames", frames);
}
