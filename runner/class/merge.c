#include "class/merge.h"

#include "book/error.h"
#include "class/results.h"

static Gradebook *read_shard(const char *folder, GError **error)
{
    g_autofree char *work = g_build_filename(folder, MARKS_WORK, NULL);
    if (g_file_test(work, G_FILE_TEST_EXISTS)) {
        book_fail(error, "%s is not finished; if its run has stopped, the same `grade` command resumes it",
                  folder);
        return NULL;
    }
    g_autofree char *path = g_build_filename(folder, RESULTS_FILE, NULL);
    return results_read(path, error);
}

// How the two differ, or NULL.
static const char *difference(const Gradebook *first, const Gradebook *second)
{
    json_t *one = results_assignment(first);
    json_t *other = results_assignment(second);
    json_object_del(one, "hidden_seed");
    json_object_del(other, "hidden_seed");
    bool same_assignment = json_equal(one, other);
    json_decref(one);
    json_decref(other);
    return !same_assignment                              ? "assignments or seeds"
           : first->shard.count != second->shard.count   ? "numbers of shards"
           : !g_str_equal(first->roster, second->roster) ? "lists of students"
           : first->seeds.hidden != second->seeds.hidden
               ? "hidden seeds; grade every shard again with the same --hidden-seed N"
               : NULL;
}

static int by_position(gconstpointer a, gconstpointer b)
{
    return (*(Student *const *)a)->position - (*(Student *const *)b)->position;
}

Gradebook *merge_read(char *const *folders, GError **error)
{
    g_autoptr(Gradebook) whole = read_shard(folders[0], error);
    if (!whole)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(seen, GINT_TO_POINTER(whole->shard.index), folders[0]);
    for (char *const *folder = folders + 1; *folder; folder++) {
        g_autoptr(Gradebook) shard = read_shard(*folder, error);
        if (!shard)
            return NULL;
        const char *differing = difference(whole, shard);
        const char *twin = g_hash_table_lookup(seen, GINT_TO_POINTER(shard->shard.index));
        if (differing)
            book_fail(error, "%s and %s were graded with different %s", folders[0], *folder, differing);
        else if (twin)
            book_fail(error, "%s and %s are both shard %d", twin, *folder, shard->shard.index);
        if (differing || twin)
            return NULL;
        g_hash_table_insert(seen, GINT_TO_POINTER(shard->shard.index), *folder);
        g_ptr_array_extend(whole->students, shard->students, NULL, NULL);
        g_ptr_array_set_size(shard->students, 0);
    }
    for (int index = 1; index <= whole->shard.count; index++) {
        if (!g_hash_table_contains(seen, GINT_TO_POINTER(index))) {
            book_fail(error, "shard %d of %d is missing, and its students would have no marks", index,
                      whole->shard.count);
            return NULL;
        }
    }
    g_ptr_array_sort(whole->students, by_position);
    whole->shard = (Shard){1, 1};
    return g_steal_pointer(&whole);
}

static bool copy_verdict(const Mark *mark, char *const *folders, const MarksFolder *output, GError **error)
{
    // Two shards may have met the same file, and only one of them have had a free GPU.
    g_auto(Assessment) best = {0};
    for (; *folders && (!best.verdict || best.verdict->outcome == OUTCOME_UNCHECKED); folders++) {
        g_auto(Assessment) stored = marks_folder_get_assessment(*folders, mark->record);
        Assessment before = best;
        if (stored.verdict)
            best = stored, stored = before;
    }
    if (best.verdict)
        return marks_folder_put_assessment(output, mark->record, &best, error);
    return book_fail(error, "no shard holds " MARKS_VERDICTS "/%s.json; run the shards again", mark->record);
}

bool merge_verdicts(const Gradebook *gradebook, char *const *folders, const MarksFolder *output,
                    GError **error)
{
    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < gradebook->students->len; i++) {
        for (size_t j = 0; j < gradebook->exercise_count; j++) {
            const Mark *mark = &gradebook_student(gradebook, i)->marks[j];
            if (mark->record && g_hash_table_add(settled, mark->record) &&
                !copy_verdict(mark, folders, output, error))
                return false;
        }
    }
    return true;
}
