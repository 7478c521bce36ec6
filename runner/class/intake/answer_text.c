#include "class/intake/answer_text.h"

#include "book/files.h"
#include "class/intake/file_names.h"

enum { MAX_INCLUDES = 1000 };

// Without a byte order mark, and with \n line ends.
static GString *normalized(GBytes *source)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(source, &size);
    GString *text = g_string_new_len(bytes, (gssize)size);
    g_string_truncate(text, files_normalize(text->str, text->len));
    g_strdelimit(text->str, "\r", '\n');
    return text;
}

// The length of the comment that starts at `at`, or 0.
static size_t comment_length(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (at[0] != '/' || at[1] != '/')
        return 0;
    const char *end = strchrnul(at, '\n');
    while (*end && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    return (size_t)(end - at);
}

// The length of the literal or number that starts at `at`, or else 1. A number may hold a quote: 1'000.
static size_t token_length(const char *at)
{
    size_t length = 1;
    if (g_ascii_isdigit(*at)) {
        while (g_ascii_isalnum(at[length]) || at[length] == '\'')
            length++;
    } else if (*at == '"' || *at == '\'') {
        while (at[length] && at[length] != '\n' && at[length] != *at)
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        length += at[length] == *at;
    }
    return length;
}

// The same text, with each character of a comment replaced by a space.
static GString *without_comments(const GString *text)
{
    GString *code = g_string_new_len(text->str, (gssize)text->len);
    for (char *at = code->str; at < code->str + code->len;) {
        size_t comment = comment_length(at);
        memset(at, ' ', comment);
        at += comment ? comment : token_length(at);
    }
    return code;
}

static GString *bare_code(GBytes *source)
{
    g_autoptr(GString) text = normalized(source);
    GString *code = without_comments(text);
    size_t kept = 0;
    for (const char *at = code->str; at < code->str + code->len; at++)
        if (!g_ascii_isspace(*at) && !(at[0] == '\\' && at[1] == '\n'))
            code->str[kept++] = *at;
    return g_string_truncate(code, kept);
}

bool same_code(GBytes *first, GBytes *second)
{
    g_autoptr(GString) one = bare_code(first);
    g_autoptr(GString) other = bare_code(second);
    return g_string_equal(one, other);
}

char **code_tokens(GBytes *source)
{
    g_autoptr(GString) text = normalized(source);
    g_autoptr(GString) code = without_comments(text);
    GPtrArray *tokens = g_ptr_array_new();
    for (const char *at = code->str; *at;) {
        size_t word = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"),
               length = word ? word : token_length(at);
        if (!g_ascii_isspace(*at) && *at != '\\')
            g_ptr_array_add(tokens, g_strndup(at, length));
        at += length;
    }
    g_ptr_array_add(tokens, NULL);
    return (char **)g_ptr_array_free(tokens, false);
}

bool is_starter(const Exercise *exercise, const char *file, GBytes *source)
{
    g_autofree char *path = g_build_filename(exercise->directory, file, NULL);
    size_t size = 0;
    char *text = files_read(path, &size, NULL);
    if (!text)
        return false;
    g_autoptr(GBytes) starter = g_bytes_new_take(text, size);
    return same_code(starter, source);
}

typedef struct {
    const Exercise *exercise;
    const SubmittedFile *answer;
    const Inventory *inventory;
    GRegex *directive;
    GString *text;
    GHashTable *skipped; // of TreeNode: the files being included, and those with `#pragma once`
    GPtrArray *included;
    int count;
} HeaderExpansion;

// Case and the kind of slash do not matter, as on the Windows or macOS where the student may have compiled.
static char *path_beside(const SubmittedFile *file, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *joined = g_strdelimit(g_strjoin("/", folder, name, NULL), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(joined, "/");
    return g_ascii_strdown(path, -1);
}

static const SubmittedFile *find_header(const Inventory *inventory, const SubmittedFile *from,
                                        const char *name)
{
    g_autofree char *wanted = path_beside(from, name);
    const SubmittedFile *latest = NULL;
    for (guint i = 0; i < inventory->items->len; i++) {
        const SubmittedFile *file = &g_array_index(inventory->items, SubmittedFile, i);
        if (g_ascii_strcasecmp(file->name, strrchr(wanted, '/') + 1) != 0)
            continue;
        g_autofree char *path = path_beside(file, file->name);
        if (g_str_equal(path, wanted) && (!latest || file->upload > latest->upload))
            latest = file;
    }
    return latest;
}

static bool has_base_name(char **files, const char *name)
{
    while (*files && g_ascii_strcasecmp(file_base_name(*files), file_base_name(name)) != 0)
        files++;
    return *files;
}

static bool append_file(HeaderExpansion *expansion, const SubmittedFile *file, GBytes *source,
                        GError **error);

static bool append_header(HeaderExpansion *expansion, const SubmittedFile *header, GError **error)
{
    if (g_hash_table_contains(expansion->skipped, header->node))
        return true;
    if (expansion->text->len > FILE_SIZE_LIMIT)
        return read_fail_too_big(error, FILE_SIZE_LIMIT);
    g_autoptr(GBytes) source = tree_read(header->node, FILE_SIZE_LIMIT, error);
    if (!source) {
        g_prefix_error(error, "it includes %s, and ", header->path);
        return false;
    }
    if (!g_ptr_array_find(expansion->included, header->path, NULL))
        g_ptr_array_add(expansion->included, header->path);
    return append_file(expansion, header, source, error);
}

static bool append_file(HeaderExpansion *expansion, const SubmittedFile *file, GBytes *source, GError **error)
{
    g_autoptr(GString) text = normalized(source);
    g_autoptr(GString) code = without_comments(text);
    g_autoptr(GMatchInfo) match = NULL;
    bool once = false;
    int copied = 0;
    g_hash_table_add(expansion->skipped, file->node);
    for (g_regex_match(expansion->directive, code->str, 0, &match);
         g_match_info_matches(match) && expansion->count++ < MAX_INCLUDES; g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 2);
        bool pragma = !name || !*name;
        bool stays = pragma || has_base_name(expansion->exercise->files, name) ||
                     has_base_name(expansion->exercise->provided, name);
        const SubmittedFile *header = stays ? NULL : find_header(expansion->inventory, file, name);
        if (pragma ? file == expansion->answer && file_role(file->name) == FILE_HEADER : !header)
            continue;
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_string_append_len(expansion->text, text->str + copied, start - copied);
        copied = end;
        once |= pragma;
        if (header && !append_header(expansion, header, error))
            return false;
    }
    g_string_append_len(expansion->text, text->str + copied, (gssize)text->len - copied);
    if (!g_str_has_suffix(text->str, "\n"))
        g_string_append_c(expansion->text, '\n');
    if (!once)
        g_hash_table_remove(expansion->skipped, file->node);
    return true;
}

GBytes *expand_own_headers(const Exercise *exercise, const Inventory *inventory, const SubmittedFile *answer,
                           GBytes *source, GPtrArray *included, GError **error)
{
    g_autoptr(GRegex) directive =
        g_regex_new("^[ \\t]*+(#[ \\t]*+(?:include[ \\t]*+\"([^\"\\n]++)\"|pragma[ \\t]++once\\b))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) skipped = g_hash_table_new(NULL, NULL);
    if (!append_file(&(HeaderExpansion){exercise, answer, inventory, directive, text, skipped, included, 0},
                     answer, source, error))
        return NULL;
    if (included->len == 0)
        return g_bytes_ref(source);
    return text->len <= FILE_SIZE_LIMIT ? g_bytes_new(text->str, text->len)
                                        : read_fail_too_big(error, FILE_SIZE_LIMIT);
}
