#include "judge/build/stubs.h"

#include "judge/build/flags.h"

// They are weak, so that a shared library's stub gives way to the program's own function of that name.
static const char PRELUDE[] = "#ifdef __cplusplus\n"
                              "#define C_LINKAGE extern \"C\"\n"
                              "#else\n"
                              "#define C_LINKAGE\n"
                              "#endif\n"
                              "#define STUB C_LINKAGE __attribute__((weak, visibility(\"default\"))) void\n"
                              "C_LINKAGE void warpbook_sim_lacking(const char *, void *);\n"
                              "C_LINKAGE void warpbook_sim_register_linked(void *, void *);\n";

static bool belongs_to_cuda(const char *symbol)
{
    static const char families[] =
        "^(_*cuda[A-Z]|cu[A-Z]|(" TOOLKIT_LIBRARIES ")\\w*[A-Z_]|GOMP_|omp_|MPI_|__tsan_|__nv_|__cu)";
    return g_regex_match_simple(families, symbol, G_REGEX_RAW, 0);
}

static void define(GString *code, const char *symbol)
{
    g_autofree char *shown = text_match("^(\\w+?)(?:_v\\d)?(?:_ptsz|_ptds)?$", symbol, 1);
    if (g_str_has_prefix(symbol, "__cudaRegisterLinkedBinary"))
        g_string_append_printf(code, "STUB %s(void *f, void *w) { warpbook_sim_register_linked(f, w); }\n",
                               symbol);
    else
        g_string_append_printf(
            code, "STUB %s(void) { warpbook_sim_lacking(\"%s\", __builtin_return_address(0)); }\n", symbol,
            shown);
}

char *stubs_for(const char *link_log)
{
    // As GNU ld and gold say it, and as lld and mold do.
    g_autoptr(GRegex) regex = g_regex_new("undefined (?:reference to [`']|symbol: )(\\w+)('|$)",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) code = g_string_new(PRELUDE);
    for (g_regex_match(regex, link_log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *symbol = g_match_info_fetch(match, 1);
        if (belongs_to_cuda(symbol) && g_hash_table_add(seen, g_strdup(symbol)))
            define(code, symbol);
    }
    return g_hash_table_size(seen) > 0 ? g_strdup(code->str) : NULL;
}
