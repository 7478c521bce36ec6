// A class's marks: what results.json holds, and all that the other outputs are drawn from.
#pragma once
#include "judge/verdict/verdict.h"

#define GRADEBOOK_FORMAT 1

typedef enum {
    MARK_UNGRADED, // no mark at all, which is not a zero
    MARK_PASS,
    MARK_PARTIAL,
    MARK_FAIL,
    MARK_MISSING,
    MARK_REFUSED, // the submission broke a rule of the intake, and was not compiled
    MARK_STATUSES
} MarkStatus;

extern const char *const mark_status_names[MARK_STATUSES];

// A case, a goal or a deduction.
typedef struct {
    char *name;
    double points, possible; // both 0 if the exercise has no part marks
    char *reason;            // why it falls short, as the student may be told; or NULL
    char *detail;            // what only the staff may see; or NULL
} MarkPart;

// Any string may be NULL.
typedef struct {
    MarkStatus status;
    double points;
    char *reason; // why it did not pass
    char *note;   // which file was taken, and why
    bool review;
    char *file;
    bool starter;  // handed in with the same code
    char *record;  // the verdict's key in the marks folder
    char *summary; // the verdict in brief, as JSON text, which needs a tenth of the memory of a json_t
    GArray *parts; // of MarkPart; or NULL

    char *override_reason; // if the staff set the mark. It then replaces these:
    MarkStatus judged_status;
    double judged_points;

    char *code_hash; // the same for copies; NULL if the answer is not compared
    bool equals_model;
} Mark;

typedef struct {
    char *id, *title;
    char **files; // the learner's
    double points, partial;
    json_t *part_marks; // as results.json shows them; or NULL
} GradedExercise;

typedef struct {
    char *name;
    char *given_name; // as the download has it, where two students may share one
    char *system;     // "canvas", "moodle" or NULL
    char *id;         // in that system, or NULL
    bool late;
    char *late_by; // as Moodle words it, or NULL
    int position;  // in the whole class
    Mark *marks;   // one for each exercise
} Student;

typedef struct {
    int index, count; // from 1; the whole class is 1 of 1
} Shard;

enum { NO_SEED = -1 };

typedef struct {
    guint32 open;  // the one that students are told
    gint64 hidden; // NO_SEED until it is chosen, and in results that were graded without one
} GradingSeeds;

typedef struct {
    char *title;
    GradingSeeds seeds;
    GradedExercise *exercises;
    size_t exercise_count;
    GPtrArray *students; // of Student
    GPtrArray *ignored;  // of char: entries that were nobody's work
    char *roster;        // a digest of the whole class's names
    Shard shard;
} Gradebook;

Gradebook *gradebook_new(const char *title, size_t exercise_count);
void gradebook_free(Gradebook *gradebook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

Student *gradebook_add_student(Gradebook *gradebook, const char *name);

static inline Student *gradebook_student(const Gradebook *gradebook, size_t index)
{
    return g_ptr_array_index(gradebook->students, index);
}

double gradebook_possible(const Gradebook *gradebook);
size_t gradebook_count(const Gradebook *gradebook, MarkStatus status);
size_t gradebook_count_reviews(const Gradebook *gradebook);

// False if any of the student's marks is not there.
bool student_total(const Gradebook *gradebook, const Student *student, double *total);

// Why it did not pass, or what a grader should look at, in a line; NULL for a plain pass.
char *verdict_reason(const Verdict *verdict);
// Students must see nothing of such a verdict: its values and output could reveal the seed.
bool verdict_has_hidden_seed(const Verdict *verdict, const Gradebook *gradebook);
// The kind of the finding that gives that reason, or else the outcome.
const char *verdict_fault_kind(const Verdict *verdict);

// Each adds a sentence to the note. The second also flags the mark for review.
void mark_add_note(Mark *mark, const char *sentence);
void mark_flag(Mark *mark, const char *format, ...) G_GNUC_PRINTF(2, 3);

void mark_add_part(Mark *mark, MarkPart part); // takes its strings

// "1.5 of 2", "-3", "passed", or "" for a failed case with no points of its own.
char *mark_part_score(const MarkPart *part);

// The reason and the note together; never NULL.
char *mark_explanation(const Mark *mark);

// "7", "2.5": up to four decimals, and no needless ones.
typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Points;
Points points_of(double value);
