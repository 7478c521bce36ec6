#include "class/choose.h"

#include "book/files.h"
#include "class/answer_text.h"

enum { MAX_CANDIDATES = 50, MAX_NAMED = 3 };

typedef enum { MATCH_NONE, MATCH_PART, MATCH_COPY, MATCH_SPELLING, MATCH_EXACT } Closeness;

typedef struct {
    const Exercise *exercise; // NULL if it is named for none
    Closeness closeness;
    guint64 copy; // the 2 of "name (2).cu"
    bool cuda;    // it ends in .cu
} NameMatch;

struct Chooser {
    const Inventory *inventory;
    NameMatch *matches; // one for each item
    bool lone;          // one exercise is graded, and there is one source file apart from headers
};

// In order of weight. A candidate that scores higher on one beats any score on those after it.
enum { OWN_WORK, EDITED, NAMED, CURRENT, UPLOADED, COPIED, SPELT, SHALLOW, CRITERIA };
static const char *const choice_reasons[CRITERIA + 1] = {
    "the other is a pack's model answer",
    "the other is the unchanged starter",
    "its name is the exercise's",
    "the other is in a folder of old copies",
    "it was uploaded last",
    "its number marks it as the later copy",
    "its name is spelt exactly",
    "it is the less deeply nested",
    "it comes first by name",
};

typedef struct {
    const SubmittedFile *item;
    Closeness closeness;
    GBytes *source; // NULL if `error` is set
    GError *error;
    guint64 scores[CRITERIA];
} AnswerCandidate;

static char *plain_spelling(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
}

static char *stem_of(const char *name)
{
    char *stem = plain_spelling(name);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return stem;
}

// What follows the stem: "-1", " (1)", " copy 2" and " - Copy" all arrive here with hyphens for spaces.
static Closeness closeness_of_ending(const char *ending, guint64 *copy)
{
    if (!g_regex_match_simple("^(-*\\(\\d+\\)|-\\d+|-+copy)*(\\.cu)+(\\.txt|\\.\\d+)?$", ending, 0, 0))
        return g_str_has_suffix(ending, ".cu") ? MATCH_PART : MATCH_NONE;
    *copy = g_ascii_strtoull(ending + strcspn(ending, "0123456789"), NULL, 10);
    return g_str_equal(ending, ".cu") ? MATCH_SPELLING : MATCH_COPY;
}

static NameMatch match_name(const Book *book, const char *name)
{
    g_autofree char *plain = plain_spelling(name);
    NameMatch best = {.cuda = g_str_has_suffix(plain, ".cu")};
    size_t longest = 0;
    for (guint i = 0; i < book->exercises->len; i++) {
        const Exercise *exercise = book->exercises->pdata[i];
        g_autofree char *stem = stem_of(exercise->file);
        const char *place = strstr(plain, stem);
        size_t length = strlen(stem);
        if (g_str_equal(name, exercise->file))
            return (NameMatch){exercise, MATCH_EXACT, 0, true};
        if (!place || length <= longest || (place > plain && g_ascii_isalpha(place[-1])) ||
            g_ascii_isalpha(place[length]))
            continue;
        guint64 copy = 0;
        Closeness closeness = closeness_of_ending(place + length, &copy);
        if (closeness == MATCH_NONE)
            continue;
        best = (NameMatch){exercise, place == plain ? closeness : MATCH_PART, copy, true};
        longest = length;
    }
    return best;
}

Chooser *chooser_new(const Book *book, const Inventory *inventory, bool only)
{
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){inventory, g_new(NameMatch, inventory->items->len), false};
    guint sources = 0;
    for (guint i = 0; i < inventory->items->len; i++) {
        const char *name = g_array_index(inventory->items, SubmittedFile, i).name;
        chooser->matches[i] = match_name(book, name);
        sources += !g_str_has_suffix(name, ".cuh");
    }
    chooser->lone = only && sources == 1;
    return chooser;
}

void chooser_free(Chooser *chooser)
{
    g_free(chooser->matches);
    g_free(chooser);
}

static bool is_model_answer(const SubmittedFile *item, const Exercise *exercise)
{
    g_autofree char *place =
        g_strjoin("/", "solutions", exercise->chapter->id, exercise->id, exercise->file, NULL);
    return g_str_has_suffix(item->path, place);
}

static bool is_old_copy(const SubmittedFile *item)
{
    return g_regex_match_simple("/(old|bak|backups?|orig|originals?|archive)/", item->path, G_REGEX_CASELESS,
                                0);
}

static AnswerCandidate examine(const SubmittedFile *item, const NameMatch *match, const Exercise *exercise)
{
    AnswerCandidate candidate = {.item = item, .closeness = match->closeness};
    candidate.source = tree_read(item->node, FILE_SIZE_LIMIT, &candidate.error);
    candidate.scores[OWN_WORK] = !is_model_answer(item, exercise);
    candidate.scores[EDITED] = !candidate.source || !is_starter(exercise, candidate.source);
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

static GArray *candidates_for(const Chooser *chooser, const Exercise *exercise)
{
    const GArray *items = chooser->inventory->items;
    GArray *candidates = g_array_new(false, false, sizeof(AnswerCandidate));
    g_array_set_clear_func(candidates, (GDestroyNotify)candidate_clear);
    for (guint i = 0; i < items->len && candidates->len <= MAX_CANDIDATES; i++) {
        const NameMatch *match = &chooser->matches[i];
        bool lone = chooser->lone && match->cuda && !match->exercise;
        if (match->exercise == exercise || lone) {
            AnswerCandidate candidate = examine(&g_array_index(items, SubmittedFile, i), match, exercise);
            g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, best_first);
    return candidates;
}

static void set_status(Mark *mark, MarkStatus status, bool review, char *reason)
{
    mark->status = status;
    mark->review = review;
    mark->reason = reason;
}

// Flags the mark, and adds a sentence to its note.
G_GNUC_PRINTF(2, 3) static void flag_with_note(Mark *mark, const char *format, ...)
{
    GString *note = g_string_new(mark->note);
    if (note->len > 0)
        g_string_append_c(note, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(note, format, arguments);
    va_end(arguments);
    g_free(mark->note);
    mark->note = g_string_free(note, false);
    mark->review = true;
}

// Where there is no answer, or only the starter, the work may be under another name.
static void note_unmatched_files(const Chooser *chooser, Mark *mark)
{
    const GArray *items = chooser->inventory->items;
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (guint i = 0; i < items->len; i++) {
        const SubmittedFile *item = &g_array_index(items, SubmittedFile, i);
        bool unmatched = !chooser->matches[i].exercise && g_strcmp0(item->path, mark->file) != 0;
        if (unmatched && count++ < MAX_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", item->path);
    }
    if (count > 0)
        flag_with_note(mark, "Named for no exercise: %s%s.", names->str,
                       count > MAX_NAMED ? " and more" : "");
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

static void explain_choice(const GArray *candidates, const Exercise *exercise, Mark *mark)
{
    const AnswerCandidate *taken = &g_array_index(candidates, AnswerCandidate, 0);
    for (guint i = 1; i < candidates->len; i++) {
        const AnswerCandidate *rival = &g_array_index(candidates, AnswerCandidate, i);
        if (rival->source && same_code(taken->source, rival->source))
            continue;
        int criterion = deciding_criterion(taken, rival);
        mark->note = g_strdup_printf("Took %s rather than %s%s: %s.", taken->item->path, rival->item->path,
                                     i + 1 < candidates->len ? " or another" : "", choice_reasons[criterion]);
        mark->review = criterion > EDITED;
        break;
    }
    if (!mark->note && taken->closeness != MATCH_EXACT)
        mark->note = g_strdup_printf("Took %s for %s.", taken->item->path, exercise->file);
    if (!taken->scores[OWN_WORK]) {
        g_clear_pointer(&mark->note, g_free);
        flag_with_note(mark, "Took %s, which lies where a pack keeps its model answer.", taken->item->path);
    }
}

static GBytes *explain_unreadable(Mark *mark, const GError *error)
{
    bool refused = error->code == READ_TOO_BIG;
    set_status(mark, refused ? MARK_REFUSED : MARK_UNGRADED, true,
               g_strdup_printf("%s %s: %s.", mark->file, refused ? "was refused" : "could not be read",
                               error->message));
    return NULL;
}

static GBytes *with_own_headers(const Chooser *chooser, const AnswerCandidate *taken, Mark *mark)
{
    g_autoptr(GPtrArray) included = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    GBytes *source = expand_own_headers(chooser->inventory, taken->item, taken->source, included, &error);
    if (!source)
        return explain_unreadable(mark, error);
    if (included->len > 0) {
        g_ptr_array_add(included, NULL);
        g_autofree char *paths = g_strjoinv(", ", (char **)included->pdata);
        flag_with_note(mark,
                       "An answer is judged as one file, so the text of %s was put in place of its #include. "
                       "Line numbers count that text too.",
                       paths);
    }
    return source;
}

GBytes *chooser_pick(const Chooser *chooser, const Exercise *exercise, Mark *mark)
{
    if (chooser->inventory->refusal) {
        set_status(mark, MARK_REFUSED, true, g_strdup(chooser->inventory->refusal));
        return NULL;
    }
    g_autoptr(GArray) candidates = candidates_for(chooser, exercise);
    if (candidates->len == 0) {
        explain_absence(chooser, exercise, mark);
        return NULL;
    }
    if (candidates->len > MAX_CANDIDATES) {
        set_status(mark, MARK_REFUSED, true,
                   g_strdup_printf("More than %d files could be %s.", MAX_CANDIDATES, exercise->file));
        return NULL;
    }
    const AnswerCandidate *taken = &g_array_index(candidates, AnswerCandidate, 0);
    mark->file = g_strdup(taken->item->path);
    if (taken->error)
        return explain_unreadable(mark, taken->error);
    mark->starter = !taken->scores[EDITED];
    explain_choice(candidates, exercise, mark);
    if (mark->starter)
        note_unmatched_files(chooser, mark);
    if (chooser->inventory->obstacle)
        flag_with_note(mark, "There may be another answer: %s", chooser->inventory->obstacle);
    return with_own_headers(chooser, taken, mark);
}
