// Small helpers for the judge's own files: errors, word lists, hashes and JSON.
#pragma once
#include "finding/list.h"

#include <gio/gio.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FindingList, finding_list_clear)

// What keeps us from judging. What is wrong with the judged program is a finding instead.
#define JUDGE_ERROR g_quark_from_static_string("warpbook-judge")
enum {
    JUDGE_TROUBLE, // may pass: a full disk, an overloaded machine
    JUDGE_SETUP,   // needs fixing: the toolchain, the exercise
};

// Sets `*error` and returns false.
bool judge_fail(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A list of owned strings that always ends with NULL.
typedef GPtrArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_ptr_array_unref)
Words *words_new(void);
void words_add(Words *words, ...) G_GNUC_NULL_TERMINATED;
void words_extend(Words *words, const char *const *more); // which may be NULL
void words_printf(Words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *const *words_list(const Words *words);
gboolean words_equal(const void *word, const void *other); // for searches; either may be NULL

// SHA-256 in hex: of the words, of one file's bytes (NULL if it cannot be read).
char *hash_words(const Words *words);
char *hash_file(const char *path);
void words_add_hash(Words *words, const char *path);

GBytes *file_bytes(const char *path, GError **error);

// Changes when the file is replaced, without reading it.
char *file_stamp(const char *path);

char *text_replace(const char *text, const char *from, const char *to);
// Any bytes as valid UTF-8.
char *text_of_bytes(const GString *bytes);
// That group of the pattern's first match, or NULL. ^ and $ match at each line.
char *text_match(const char *pattern, const char *text, int group);

// Whether the whole text matches one of the alternatives, which are a pattern.
bool text_is_one_of(const char *text, const char *alternatives);

// Null for NULL. The text need not be valid UTF-8.
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts); // an array
// NULL or 0 if the key is missing, or its value has another type.
const char *json_text_at(const json_t *object, const char *key);
json_int_t json_integer_at(const json_t *object, const char *key);
Words *json_words_at(const json_t *object, const char *key); // the strings of an array

// Calls `visit` on the value, and then on each value within it.
void json_visit(json_t *value, void (*visit)(json_t *value, const void *data), const void *data);
// The same for findings, as JSON.
void findings_visit(FindingList *findings, void (*visit)(json_t *value, const void *data), const void *data);
