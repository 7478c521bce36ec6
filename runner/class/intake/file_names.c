#include "class/intake/file_names.h"

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *plain_spelling(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
}

// What follows the stem: "-1", " (1)", " copy 2" and " - Copy" all arrive here with hyphens for spaces.
static Closeness closeness_of_ending(const char *ending, const char *extension, guint64 *copy)
{
    g_autofree char *pattern =
        g_strdup_printf("^(-*\\(\\d+\\)|-\\d+|-+copy)*(\\%s)+(\\.txt|\\.\\d+)?$", extension);
    if (!g_regex_match_simple(pattern, ending, 0, 0))
        return g_str_has_suffix(ending, extension) ? MATCH_PART : MATCH_NONE;
    *copy = g_ascii_strtoull(ending + strcspn(ending, "0123456789"), NULL, 10);
    return g_str_equal(ending, extension) ? MATCH_SPELLING : MATCH_COPY;
}

// Replaces `best` if the name holds this file's stem, and that is longer than the best one's.
static void try_file(NameMatch *best, size_t *longest, const char *plain, const char *file)
{
    g_autofree char *stem = plain_spelling(file);
    char *dot = strrchr(stem, '.');
    g_autofree char *extension = g_strdup(dot);
    *dot = '\0';
    const char *place = strstr(plain, stem);
    size_t length = strlen(stem);
    if (!place || length <= *longest || (place > plain && g_ascii_isalpha(place[-1])) ||
        g_ascii_isalpha(place[length]))
        return;
    guint64 copy = 0;
    Closeness closeness = closeness_of_ending(place + length, extension, &copy);
    if (closeness == MATCH_NONE)
        return;
    *best = (NameMatch){file, place == plain ? closeness : MATCH_PART, copy, true};
    *longest = length;
}

NameMatch file_name_match(const Book *book, const char *name)
{
    g_autofree char *plain = plain_spelling(name);
    NameMatch best = {.cuda = g_str_has_suffix(plain, ".cu")};
    size_t longest = 0;
    for (guint i = 0; i < book->exercises->len; i++) {
        const Exercise *exercise = book->exercises->pdata[i];
        char **lists[] = {exercise->files, exercise->provided};
        for (size_t j = 0; j < G_N_ELEMENTS(lists); j++)
            for (char **path = lists[j]; *path; path++) {
                const char *file = file_base_name(*path);
                if (g_str_equal(name, file))
                    return (NameMatch){file, MATCH_EXACT, 0, true};
                if (file_role(file) != FILE_DATA)
                    try_file(&best, &longest, plain, file);
            }
    }
    return best;
}
