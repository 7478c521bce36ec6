#include "book/progress.h"

#include "book/error.h"
#include "book/files.h"

#include <jansson.h>

#define PROGRESS_FILE STATE_FOLDER "/progress.json"

enum { FORMAT = 1 };

struct Progress {
    char *path;
    json_t *state;
};

static const char *const fact_keys[] = {
    [FACT_FILE] = "file",
    [FACT_STARTER] = "starter",
    [FACT_PASSED] = "passed",
};

static const char *const milestone_keys[] = {
    [MILESTONE_GUESSED] = "guessed",
    [MILESTONE_REVEALED] = "revealed",
    [MILESTONE_AIDED] = "aided",
    [MILESTONE_FIXED_UNAIDED] = "fixed_unaided",
    [MILESTONE_WON_SCHEDULE] = "won_schedule",
};

Progress *progress_new(const char *root)
{
    Progress *progress = g_new0(Progress, 1);
    progress->path = g_build_filename(root, PROGRESS_FILE, NULL);
    progress->state = json_pack("{si so}", "format", FORMAT, "exercises", json_object());
    return progress;
}

void progress_free(Progress *progress)
{
    g_free(progress->path);
    json_decref(progress->state);
    g_free(progress);
}

static bool is_sound(json_t *state)
{
    json_t *records = json_object_get(state, "exercises");
    if (json_integer_value(json_object_get(state, "format")) != FORMAT || !json_is_object(records))
        return false;
    const char *id = NULL;
    json_t *record = NULL;
    json_object_foreach(records, id, record)
    {
        const char *text = NULL;
        json_int_t hints = 0;
        if (json_unpack(record, "{s?s s?s s?s s?I}", fact_keys[FACT_FILE], &text, fact_keys[FACT_STARTER],
                        &text, fact_keys[FACT_PASSED], &text, "hints", &hints) != 0 ||
            hints < 0)
            return false;
    }
    return true;
}

static bool set_aside(const Progress *progress, Store *store, GPtrArray *notices, GError **error)
{
    g_autofree char *name =
        store ? store_unused_name(store, STATE_FOLDER "/progress.damaged", ".json") : NULL;
    if (name && !store_move(store, PROGRESS_FILE, name, error))
        return false;
    if (notices)
        g_ptr_array_add(notices, g_strdup_printf("%s was damaged, and is %s%s. Your own files are untouched: "
                                                 "judging them again rebuilds your progress.",
                                                 progress->path, name ? "set aside as " : "ignored",
                                                 name ? name : ""));
    return true;
}

bool progress_read(Progress *progress, Store *store, GPtrArray *notices, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *text = files_read_text(progress->path, &problem);
    if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        return true;
    if (problem && problem->domain == G_FILE_ERROR)
        return book_fail(error, "%s", problem->message);

    json_auto_t *state = text ? json_loads(text, 0, NULL) : NULL;
    if (json_integer_value(json_object_get(state, "format")) > FORMAT)
        return book_fail(error, "%s was written by a newer Warpbook; upgrade this one", progress->path);
    if (!is_sound(state))
        return set_aside(progress, store, notices, error);
    json_decref(progress->state);
    progress->state = json_incref(state);
    return true;
}

bool progress_write(Progress *progress, Store *store, GError **error)
{
    // Sorted, with a fact to a line, so that git can merge two machines' work.
    g_autofree char *json = json_dumps(progress->state, JSON_INDENT(2) | JSON_SORT_KEYS);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return store_write_text(store, PROGRESS_FILE, text, STORE_REPLACE, error);
}

static json_t *record_of(const Progress *progress, const char *id)
{
    return json_object_get(json_object_get(progress->state, "exercises"), id);
}

static json_t *record_to_change(Progress *progress, const char *id)
{
    if (!record_of(progress, id))
        json_object_set_new(json_object_get(progress->state, "exercises"), id, json_object());
    return record_of(progress, id);
}

const char *progress_get(const Progress *progress, const char *id, Fact fact)
{
    return json_string_value(json_object_get(record_of(progress, id), fact_keys[fact]));
}

void progress_set(Progress *progress, const char *id, Fact fact, const char *value)
{
    if (value)
        json_object_set_new(record_to_change(progress, id), fact_keys[fact], json_string(value));
    else
        json_object_del(record_of(progress, id), fact_keys[fact]);
}

size_t progress_hints(const Progress *progress, const char *id)
{
    return json_integer_value(json_object_get(record_of(progress, id), "hints"));
}

void progress_set_hints(Progress *progress, const char *id, size_t count)
{
    json_object_set_new(record_to_change(progress, id), "hints", json_integer((json_int_t)count));
}

bool progress_reached(const Progress *progress, const char *id, Milestone milestone)
{
    return json_is_true(json_object_get(record_of(progress, id), milestone_keys[milestone]));
}

void progress_set_reached(Progress *progress, const char *id, Milestone milestone, bool reached)
{
    if (reached)
        json_object_set_new(record_to_change(progress, id), milestone_keys[milestone], json_true());
    else
        json_object_del(record_of(progress, id), milestone_keys[milestone]);
}

// The file may have been edited or merged by hand, so a count may be anything.
static int count_in(const json_t *object, const char *key)
{
    return (int)CLAMP(json_integer_value(json_object_get(object, key)), 0, G_MAXINT / 2);
}

static int count_up(json_t *object, const char *key)
{
    int count = count_in(object, key) + 1;
    json_object_set_new(object, key, json_integer(count));
    return count;
}

static json_t *member_to_change(json_t *object, const char *key)
{
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

bool progress_has_found(const Progress *progress, const char *id, const char *bug)
{
    return json_is_true(json_object_get(json_object_get(record_of(progress, id), "found"), bug));
}

void progress_add_found(Progress *progress, const char *id, const char *bug, bool unaided)
{
    json_t *record = record_to_change(progress, id);
    if (unaided && !progress_has_found(progress, id, bug))
        count_up(record, "found_unaided");
    json_object_set_new(member_to_change(record, "found"), bug, json_true());
}

void progress_forget_found(Progress *progress, const char *id)
{
    json_object_del(record_of(progress, id), "found");
}

int progress_found_unaided(const Progress *progress, const char *id)
{
    return count_in(record_of(progress, id), "found_unaided");
}

ReviewRecord progress_review(const Progress *progress, const char *id, const char *patch)
{
    const json_t *review = json_object_get(json_object_get(record_of(progress, id), "reviews"), patch);
    return (ReviewRecord){count_in(review, "last"), count_in(review, "streak"),
                          json_is_true(json_object_get(review, "missed"))};
}

void progress_add_review(Progress *progress, const char *id, const char *patch, bool right)
{
    json_t *review = member_to_change(member_to_change(record_to_change(progress, id), "reviews"), patch);
    json_object_set_new(review, "last", json_integer(count_up(progress->state, "reviews_answered")));
    json_object_set_new(review, "streak", json_integer(right ? count_in(review, "streak") + 1 : 0));
    if (!right)
        json_object_set_new(review, "missed", json_true());
}

int progress_reviews_answered(const Progress *progress)
{
    return count_in(progress->state, "reviews_answered");
}

bool progress_guided(const Progress *progress)
{
    return json_is_true(json_object_get(progress->state, "guided"));
}

void progress_set_guided(Progress *progress, bool guided)
{
    json_object_set_new(progress->state, "guided", json_boolean(guided));
}

char *progress_fingerprint(const char *source, size_t size)
{
    g_autoptr(GString) text = g_string_new_len(source, (gssize)size);
    size = files_normalize(text->str, size);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, size);
}

char *progress_fingerprint_file(const char *path)
{
    size_t size = 0;
    g_autofree char *source = files_read(path, &size, NULL);
    return source ? progress_fingerprint(source, size) : NULL;
}
