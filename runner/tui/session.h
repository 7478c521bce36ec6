// Everything that the workbook knows. Requests and news change it; the screen is drawn from it alone.
#pragma once

#include "book/workspace.h"
#include "report/text.h"
#include "report/witness.h"
#include "study/bug_kind.h"
#include "study/marks.h"
#include "tui/jobs.h"
#include "tui/watch.h"

typedef enum {
    // For reading: on the left of a wide screen.
    VIEW_TASK,
    VIEW_LESSON,
    VIEW_HINTS,
    VIEW_WHY,
    // About the attempt: on the right.
    VIEW_VERDICT,
    VIEW_REPLAY,
    VIEW_SOLUTION,
    VIEW_OUTPUT,
    // These take the whole screen.
    VIEW_LIST,
    VIEW_HELP,
    VIEW_KINDS,
    VIEW_REVIEW,
    VIEW_SCHEDULE,
    VIEW_COUNT,
    TAB_COUNT = VIEW_LIST
} ViewId;

typedef struct {
    Text *text; // NULL until it is next drawn
    int height; // that it was laid out for
    int scroll;
    int anchor; // the line of its cursor, or where its newest part starts
    bool seek;  // bring the anchor into sight when it is next drawn
} PageState;

typedef enum { FILTER_ALL, FILTER_DONE, FILTER_PENDING } ListFilter;

typedef struct {
    const Exercise *selected;
    ListFilter filter;
    GString *search;
    bool typing;
} ListState;

// Checking every edited file, one after another.
typedef struct {
    BackgroundJob *job;
    GPtrArray *exercises; // of const Exercise
    guint index;
    int passed;
    char *contents; // of the file being judged
    size_t size;
} Sweep;

// Looking for a hidden bug.
typedef struct {
    int cursor; // a line of the file
    bool has_moved;
    Marks marks;
    BackgroundJob *job;
    char *reply; // to the last wrong guess
} Guessing;

typedef struct {
    GPtrArray *round;         // of ReviewPatch; NULL when no review is open
    const Exercise *exercise; // NULL in a drill
    guint index;              // the round's length once it is over
    int correct, missed;
    BackgroundJob *job;
    Verdict *verdict; // on the patch, kept from the learner until they have decided
    char *problem;
    bool decided;
    const BugKind *objection; // NULL if they approved
} Reviewing;

typedef struct Playthrough Playthrough;

// Being the scheduler. A play lasts until the file changes, even while its view is closed.
typedef struct {
    bool open;
    BackgroundJob *job;
    Playthrough *play;
    char *problem;
    guint selected; // the player
    bool choosing;  // between the outcomes of that player's step
    guint option;
    int source_shift;   // in pages, from the selected player's line
    bool only_finished; // the learner chose no step before letting the program finish
} Scheduling;

typedef enum { QUESTION_NONE, QUESTION_RESET, QUESTION_SOLUTION, QUESTION_SCHEDULE } Question;

typedef struct {
    Workspace *workspace;
    JobPool *jobs;
    GHashTable *done; // of const Exercise

    const Exercise *exercise;
    FileWatch *watch;
    BackgroundJob *judging, *witnessing;
    Stage stage;
    Verdict *verdict; // of the file as it is now, or NULL
    char *problem;    // why there is none, and none coming
    bool *hidden;     // for each finding, whether it is still to be found; NULL if none is
    guint fault;      // the finding in focus
    Guessing guess;
    Reviewing review;
    Scheduling schedule;
    size_t kind_selected; // in the menu of kinds
    bool solution_confirmed;
    WitnessCursor replay;
    Sweep sweep;
    BackgroundJob *prefetching;
    const Exercise *prefetched;

    ViewId view;     // the one that has the keys
    ViewId sides[2]; // the latest of each side
    ViewId last_tab;
    ViewId under_help;
    PageState pages[VIEW_COUNT];
    ListState list;
    Question question;
    const Exercise *asked_about;
    GString *message; // shown until the next key
    bool stale;       // the screen needs drawing
    bool quitting;
} Session;

Session *session_new(Workspace *workspace, const JudgeOptions *options);
void session_free(Session *session);

// Has the pages laid out afresh.
void session_changed(Session *session);
void session_say(Session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);
void session_complain(Session *session, const GError *error);
void session_show(Session *session, ViewId view);

void session_open(Session *session, const Exercise *exercise);
// Drops the verdict and any run in progress, and judges the file as it is.
void session_judge(Session *session);
// Starts again whatever was running: after a suspension its time limits have passed.
void session_resume(Session *session);

// Takes in what has been recorded or edited elsewhere.
void session_count_done(Session *session);
bool session_is_done(const Session *session, const Exercise *exercise);
// Whether the open exercise's files differ from its starters.
bool session_is_edited(const Session *session);
// The absolute path of one of the open exercise's `files`. The caller frees it.
char *session_path(const Session *session, size_t index);
// The index among those of the file that a site names, or -1.
int session_file_index(const Session *session, const char *file);
// False, and nothing is recorded, if the verdict is of some other text.
bool session_record(Session *session, const Exercise *exercise, const char *contents, size_t size,
                    const Verdict *verdict);
// The verdict is a pass, and no more of it is to come.
bool session_has_passed(const Session *session);

// Works out again which findings are hidden, and keeps the focus on one that is not.
void session_update_hidden(Session *session);
bool session_shows_finding(const Session *session, guint index);
// Says so if it cannot be saved.
void session_record_milestone(Session *session, Milestone milestone);

// The finding in focus, or NULL. It is never a hidden one.
const Finding *session_fault(const Session *session);
// Moves the focus to the next or previous root cause.
void session_move_fault(Session *session, int direction);

static inline int view_side(ViewId view)
{
    return view >= VIEW_VERDICT;
}
