#include "judge/base/support.h"

#include "finding/schema.h"

#include <sys/stat.h>

bool judge_fail(GError **error, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(JUDGE_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

Words *words_new(void)
{
    Words *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, NULL);
    return words;
}

static void words_take(Words *words, char *word)
{
    g_ptr_array_insert(words, (int)words->len - 1, word);
}

void words_add(Words *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        words_take(words, g_strdup(word));
    va_end(arguments);
}

void words_extend(Words *words, const char *const *more)
{
    for (; more && *more; more++)
        words_take(words, g_strdup(*more));
}

gboolean words_equal(const void *word, const void *other)
{
    return g_strcmp0(word, other) == 0;
}

void words_printf(Words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    words_take(words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const char *const *words_list(const Words *words)
{
    return (const char *const *)words->pdata;
}

char *hash_words(const Words *words)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const char *const *word = words_list(words); *word; word++)
        g_checksum_update(sum, (const guchar *)*word, (gssize)strlen(*word) + 1);
    return g_strdup(g_checksum_get_string(sum));
}

char *hash_file(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

void words_add_hash(Words *words, const char *path)
{
    char *hash = hash_file(path);
    words_take(words, hash ? hash : g_strdup("absent"));
}

GBytes *file_bytes(const char *path, GError **error)
{
    char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) : NULL;
}

char *file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("absent");
    return g_strdup_printf("%lld %lld.%ld", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec);
}

char *text_replace(const char *text, const char *from, const char *to)
{
    GString *result = g_string_new(NULL);
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        g_string_append(g_string_append_len(result, text, found - text), to);
    return g_string_free(g_string_append(result, text), FALSE);
}

char *text_of_bytes(const GString *bytes)
{
    return g_utf8_make_valid(bytes->str, (gssize)bytes->len);
}

bool text_is_one_of(const char *text, const char *alternatives)
{
    g_autofree char *pattern = g_strdup_printf("^(%s)$", alternatives);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

char *text_match(const char *pattern, const char *text, int group)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, group) : NULL;
}

json_t *json_text(const char *text)
{
    return text ? text_json(text) : json_null();
}

json_t *json_texts(const char *const *texts)
{
    json_t *array = json_array();
    for (; *texts; texts++)
        json_array_append_new(array, json_text(*texts));
    return array;
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t json_integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

Words *json_words_at(const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    Words *words = words_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(words, json_string_value(json_array_get(array, i)), NULL);
    return words;
}

void json_visit(json_t *value, void (*visit)(json_t *value, const void *data), const void *data)
{
    visit(value, data);
    for (size_t i = 0; i < json_array_size(value); i++)
        json_visit(json_array_get(value, i), visit, data);
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry))
        json_visit(json_object_iter_value(entry), visit, data);
}

void findings_visit(FindingList *findings, void (*visit)(json_t *value, const void *data), const void *data)
{
    json_auto_t *json = finding_list_to_json(findings);
    json_visit(json, visit, data);
    finding_list_clear(findings);
    finding_list_read(findings, json);
}
