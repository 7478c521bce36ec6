#include "class/intake/choose.h"

#include "book/files.h"
#include "class/intake/answer_text.h"
#include "class/intake/file_names.h"
#include "class/overrides.h"

enum { MAX_CANDIDATES = 50, MAX_NAMED = 3 };

struct Chooser {
    const Inventory *inventory;
    NameMatch *matches; // one for each item
    bool lone;          // one exercise is graded, and there is one source file apart from headers
};

// In order of weight. A candidate that scores higher on one beats any score on those after it.
enum { OWN_WORK, OWN_FOLDER, EDITED, NAMED, CURRENT, UPLOADED, COPIED, SPELT, SHALLOW, CRITERIA };
static const char *const choice_reasons[CRITERIA + 1] = {
    "the other is a pack's model answer",     "it is in the exercise's folder",
    "the other is the unchanged starter",     "its name is the exercise's",
    "the other is in a folder of old copies", "it was uploaded last",
    "its number marks it as the later copy",  "its name is spelt exactly",
    "it is the less deeply nested",           "it comes first by name",
};

typedef struct {
    const SubmittedFile *item;
    Closeness closeness;
    GBytes *source; // NULL if `error` is set
    GError *error;
    guint64 scores[CRITERIA];
} AnswerCandidate;

// One of an exercise's files.
typedef struct {
    const Exercise *exercise;
    const char *file;
} WantedFile;

Chooser *chooser_new(const Book *book, const Inventory *inventory, bool only)
{
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){inventory, g_new(NameMatch, inventory->items->len), false};
    guint sources = 0;
    for (guint i = 0; i < inventory->items->len; i++) {
        const SubmittedFile *item = &g_array_index(inventory->items, SubmittedFile, i);
        chooser->matches[i] = file_name_match(book, item->name);
        sources += !item->is_header && !g_str_has_suffix(item->name, ".cuh");
    }
    chooser->lone = only && sources == 1;
    return chooser;
}

void chooser_free(Chooser *chooser)
{
    g_free(chooser->matches);
    g_free(chooser);
}

static bool is_model_answer(const SubmittedFile *item, WantedFile wanted)
{
    const Exercise *exercise = wanted.exercise;
    g_autofree char *place =
        g_strjoin("/", "solutions", exercise->chapter->id, exercise->id, wanted.file, NULL);
    return g_str_has_suffix(item->path, place);
}

// Two labs may have files of one name.
static bool is_in_folder_of(const SubmittedFile *item, WantedFile wanted)
{
    g_autofree char *place = g_strjoin("/", "", wanted.exercise->id, wanted.file, NULL);
    return exercise_is_lab(wanted.exercise) && g_str_has_suffix(item->path, place);
}

static bool is_old_copy(const SubmittedFile *item)
{
    return g_regex_match_simple("/(old|bak|backups?|orig|originals?|archive)/", item->path, G_REGEX_CASELESS,
                                0);
}

static AnswerCandidate examine(const SubmittedFile *item, const NameMatch *match, WantedFile wanted)
{
    AnswerCandidate candidate = {.item = item, .closeness = match->closeness};
    candidate.source = tree_read(item->node, FILE_SIZE_LIMIT, &candidate.error);
    candidate.scores[OWN_WORK] = !is_model_answer(item, wanted);
    candidate.scores[OWN_FOLDER] = is_in_folder_of(item, wanted);
    candidate.scores[EDITED] =
        !candidate.source || !is_starter(wanted.exercise, wanted.file, candidate.source);
    candidate.scores[NAMED] = match->closeness > MATCH_PART;
    candidate.scores[CURRENT] = !is_old_copy(item);
    candidate.scores[UPLOADED] = item->upload;
    candidate.scores[COPIED] = match->copy;
    candidate.scores[SPELT] = match->closeness;
    candidate.scores[SHALLOW] = G_MAXUINT;
    for (const TreeNode *node = item->node; node; node = node->parent)
        candidate.scores[SHALLOW]--;
    return candidate;
}

static void candidate_clear(AnswerCandidate *candidate)
{
    g_clear_pointer(&candidate->source, g_bytes_unref);
    g_clear_error(&candidate->error);
}

static int deciding_criterion(const AnswerCandidate *first, const AnswerCandidate *second)
{
    int criterion = 0;
    while (criterion < CRITERIA && first->scores[criterion] == second->scores[criterion])
        criterion++;
    return criterion;
}

static int best_first(gconstpointer a, gconstpointer b)
{
    const AnswerCandidate *first = a;
    const AnswerCandidate *second = b;
    int criterion = deciding_criterion(first, second);
    return criterion == CRITERIA ? 0 : first->scores[criterion] > second->scores[criterion] ? -1 : 1;
}

static GArray *no_candidates(void)
{
    GArray *candidates = g_array_new(false, false, sizeof(AnswerCandidate));
    g_array_set_clear_func(candidates, (GDestroyNotify)candidate_clear);
    return candidates;
}

static GArray *candidates_for(const Chooser *chooser, WantedFile wanted)
{
    const GArray *items = chooser->inventory->items;
    GArray *candidates = no_candidates();
    for (guint i = 0; i < items->len && candidates->len <= MAX_CANDIDATES; i++) {
        const NameMatch *match = &chooser->matches[i];
        bool lone = chooser->lone && match->cuda && !match->file && wanted.file == wanted.exercise->file;
        if (lone || (match->file && g_ascii_strcasecmp(match->file, file_base_name(wanted.file)) == 0)) {
            AnswerCandidate candidate = examine(&g_array_index(items, SubmittedFile, i), match, wanted);
            g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, best_first);
    return candidates;
}

// The files whose path ends with `path`, or that the student named so.
static GArray *candidates_at(const Chooser *chooser, WantedFile wanted, const char *path)
{
    const GArray *lists[] = {chooser->inventory->items, chooser->inventory->others};
    g_autofree char *ending = g_strdelimit(g_strconcat("/", path, NULL), "\\", '/');
    GArray *candidates = no_candidates();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len && candidates->len <= 1; j++) {
            const SubmittedFile *item = &g_array_index(lists[i], SubmittedFile, j);
            if (g_str_has_suffix(item->path, ending) || g_str_equal(item->path, ending + 1) ||
                g_str_equal(item->name, path)) {
                AnswerCandidate candidate = examine(item, &(NameMatch){.closeness = MATCH_EXACT}, wanted);
                g_array_append_val(candidates, candidate);
            }
        }
    return candidates;
}

static void set_status(Mark *mark, MarkStatus status, bool review, char *reason)
{
    mark->status = status;
    mark->review = review;
    mark->reason = reason;
}

// Where there is no answer, or only the starter, the work may be under another name.
static void note_unmatched_files(const Chooser *chooser, Mark *mark)
{
    const GArray *items = chooser->inventory->items;
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (guint i = 0; i < items->len; i++) {
        const SubmittedFile *item = &g_array_index(items, SubmittedFile, i);
        bool unmatched =
            !chooser->matches[i].file && !item->is_header && g_strcmp0(item->path, mark->file) != 0;
        if (unmatched && count++ < MAX_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", item->path);
    }
    if (count > 0)
        mark_flag(mark, "Named for no exercise: %s%s.", names->str, count > MAX_NAMED ? " and more" : "");
}

static void explain_absence(const Chooser *chooser, const Exercise *exercise, Mark *mark)
{
    const char *obstacle =
        chooser->inventory->obstacle ? chooser->inventory->obstacle : chooser->inventory->text;
    if (obstacle) {
        set_status(mark, MARK_UNGRADED, true,
                   g_strdup_printf("No %s was found, but %s", exercise->file, obstacle));
        return;
    }
    set_status(mark, MARK_MISSING, false, g_strdup_printf("No file named %s was handed in.", exercise->file));
    note_unmatched_files(chooser, mark);
}

static void explain_choice(const GArray *candidates, WantedFile wanted, Mark *mark)
{
    const AnswerCandidate *taken = &g_array_index(candidates, AnswerCandidate, 0);
    if (!taken->scores[OWN_WORK]) {
        mark_flag(mark, "Took %s, which lies where a pack keeps its model answer.", taken->item->path);
        return;
    }
    g_autofree char *note = NULL;
    for (guint i = 1; i < candidates->len && !note; i++) {
        const AnswerCandidate *rival = &g_array_index(candidates, AnswerCandidate, i);
        int criterion = deciding_criterion(taken, rival);
        if (rival->source && same_code(taken->source, rival->source))
            continue;
        note = g_strdup_printf("Took %s rather than %s%s: %s.", taken->item->path, rival->item->path,
                               i + 1 < candidates->len ? " or another" : "", choice_reasons[criterion]);
        // The student may have worked on a copy elsewhere.
        mark->review |= criterion > EDITED || (!taken->scores[EDITED] && rival->scores[OWN_WORK]);
    }
    if (!note && taken->closeness != MATCH_EXACT)
        note = g_strdup_printf("Took %s for %s.", taken->item->path, wanted.file);
    if (note)
        mark_add_note(mark, note);
}

static GBytes *explain_unreadable(Mark *mark, const SubmittedFile *item, const GError *error)
{
    bool refused = error->code == READ_TOO_BIG;
    set_status(mark, refused ? MARK_REFUSED : MARK_UNGRADED, true,
               g_strdup_printf("%s %s: %s.", item->path, refused ? "was refused" : "could not be read",
                               error->message));
    return NULL;
}

static GBytes *with_own_headers(const Chooser *chooser, const Exercise *exercise,
                                const AnswerCandidate *taken, Mark *mark)
{
    g_autoptr(GPtrArray) included = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    GBytes *source =
        expand_own_headers(exercise, chooser->inventory, taken->item, taken->source, included, &error);
    if (!source)
        return explain_unreadable(mark, taken->item, error);
    if (included->len > 0) {
        g_ptr_array_add(included, NULL);
        g_autofree char *paths = g_strjoinv(", ", (char **)included->pdata);
        mark_flag(mark,
                  "%s, so the text of %s was put in place of its #include. Line numbers count that text too.",
                  exercise_is_lab(exercise) ? "Only the lab's own files are judged"
                                            : "An answer is judged as one file",
                  paths);
    }
    return source;
}

// NULL if the student has no such file. If there is another reason, the mark's says which.
static GBytes *pick_file(const Chooser *chooser, WantedFile wanted, const char *named, Mark *mark,
                         bool *is_edited)
{
    g_autoptr(GArray) candidates =
        named ? candidates_at(chooser, wanted, named) : candidates_for(chooser, wanted);
    if (named) {
        g_autofree char *note = g_strdup_printf(CHOSEN_BY_STAFF, named, wanted.file);
        mark_add_note(mark, note);
    }
    if (named && candidates->len != 1)
        set_status(mark, MARK_UNGRADED, true,
                   g_strdup_printf("The submission has %s file %s.", candidates->len ? "more than one" : "no",
                                   named));
    else if (candidates->len > MAX_CANDIDATES)
        set_status(mark, MARK_REFUSED, true,
                   g_strdup_printf("More than %d files could be %s.", MAX_CANDIDATES, wanted.file));
    if (mark->reason || candidates->len == 0)
        return NULL;

    const AnswerCandidate *taken = &g_array_index(candidates, AnswerCandidate, 0);
    if (!mark->file)
        mark->file = g_strdup(taken->item->path);
    if (taken->error)
        return explain_unreadable(mark, taken->item, taken->error);
    *is_edited |= taken->scores[EDITED];
    explain_choice(candidates, wanted, mark);
    return with_own_headers(chooser, wanted.exercise, taken, mark);
}

static GBytes *take_starter(const Exercise *exercise, const char *file, Mark *mark)
{
    g_autofree char *path = g_build_filename(exercise->directory, file, NULL);
    size_t size = 0;
    char *text = files_read(path, &size, NULL);
    mark_flag(mark, "No file named %s was handed in, so the starter's was used.", file);
    return g_bytes_new_take(text, text ? size : 0);
}

static void unref_source(void *source)
{
    g_bytes_unref(source);
}

GPtrArray *chooser_pick(const Chooser *chooser, const Exercise *exercise, const char *const *named,
                        Mark *mark)
{
    if (chooser->inventory->refusal) {
        set_status(mark, MARK_REFUSED, true, g_strdup(chooser->inventory->refusal));
        return NULL;
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(unref_source);
    bool is_edited = false;
    for (size_t i = 0; exercise->files[i] && !mark->reason; i++)
        g_ptr_array_add(sources, pick_file(chooser, (WantedFile){exercise, exercise->files[i]}, named[i],
                                           mark, &is_edited));
    if (!mark->reason && !mark->file)
        explain_absence(chooser, exercise, mark);
    if (mark->reason)
        return NULL;

    for (guint i = 0; i < sources->len; i++)
        if (!sources->pdata[i])
            sources->pdata[i] = take_starter(exercise, exercise->files[i], mark);
    mark->starter = !is_edited;
    if (mark->starter)
        note_unmatched_files(chooser, mark);
    if (chooser->inventory->obstacle)
        mark_flag(mark, "There may be another answer: %s", chooser->inventory->obstacle);
    return g_steal_pointer(&sources);
}
