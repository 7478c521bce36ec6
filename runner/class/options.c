#include "class/options.h"

#include "book/error.h"
#include "class/results.h"
#include "judge/judge.h"

SheetOptions sheet_options;

const GOptionEntry sheet_option_table[] = {
    {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &sheet_options.sheet,
     "fill in a copy of this Canvas or Moodle sheet", "FILE"},
    {"column", 0, 0, G_OPTION_ARG_FILENAME, &sheet_options.column,
     "the heading of the sheet's column for the marks", "HEADING"},
    {"overrides", 0, 0, G_OPTION_ARG_FILENAME, &sheet_options.overrides,
     "marks and files that you have decided on; later runs remember it", "FILE"},
    G_OPTION_ENTRY_NULL,
};

bool load_given_sheet(const char *title, Sheet **sheet, GError **error)
{
    if (!sheet_options.sheet)
        return !sheet_options.column || book_fail(error, "--column needs --sheet");
    *sheet = sheet_load(sheet_options.sheet, sheet_options.column, title, error);
    return *sheet;
}

bool check_visibility(const char *visibility, GError **error)
{
    return !visibility || g_regex_match_simple("^(" VISIBILITIES ")\\z", visibility, G_REGEX_RAW, 0) ||
           book_fail(error, "the visibility '%s' is not one of " VISIBILITIES, visibility);
}

static bool parse_seed(const char *flag, const char *text, gint64 *seed, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, seed, NULL) ||
           book_fail(error, "%s takes a whole number from 0 to %u, not '%s'", flag, G_MAXUINT32, text);
}

bool parse_seeds(const char *open, const char *hidden, GradingSeeds *seeds, GError **error)
{
    gint64 value = JUDGE_DEFAULT_SEED;
    seeds->hidden = NO_SEED;
    bool valid = parse_seed("--seed", open, &value, error) &&
                 parse_seed("--hidden-seed", hidden, &seeds->hidden, error);
    seeds->open = (guint32)value;
    return valid;
}

static bool add_exercise(GArray *chosen, const Book *book, const Assignment *assignment, const char *id,
                         GError **error)
{
    const Exercise *exercise = book_find(book, id, error);
    if (!exercise)
        return false;
    const AssignedExercise *assigned = assignment_find(assignment, exercise);
    if (!assigned)
        return book_fail(error, "the exercise '%s' is not part of the assignment", id);
    for (guint i = 0; i < chosen->len; i++)
        if (g_array_index(chosen, AssignedExercise, i).exercise == exercise)
            return true;
    g_array_append_vals(chosen, assigned, 1);
    return true;
}

Assignment *load_assignment_to_grade(Book *book, const char *given, GError **error)
{
    g_autofree char *path = assignment_path_for(book, given);
    g_autoptr(Assignment) assignment = path ? assignment_load(path, book, error) : assignment_of_book(book);
    return assignment && assignment_check_marks(assignment, error) ? g_steal_pointer(&assignment) : NULL;
}

Gradebook *gradebook_for(const Book *book, const Assignment *assignment, char *const *ids, GError **error)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(AssignedExercise));
    for (char *const *id = ids; id && *id; id++)
        if (!add_exercise(chosen, book, assignment, *id, error))
            return NULL;
    if (!ids)
        g_array_append_vals(chosen, assignment->exercises, (guint)assignment->exercise_count);

    Gradebook *gradebook = gradebook_new(assignment->title, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        const AssignedExercise *assigned = &g_array_index(chosen, AssignedExercise, i);
        const Exercise *exercise = assigned->exercise;
        gradebook->exercises[i] = (GradedExercise){
            g_strdup(exercise->id),     g_strdup(exercise->title),
            g_strdupv(exercise->files), assigned->points,
            assigned->partial,          assigned->marks ? part_marks_json(assigned->marks, exercise) : NULL};
    }
    return gradebook;
}
