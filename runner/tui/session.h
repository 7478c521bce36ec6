// Everything that the workbook knows. Requests and news change it; the screen is drawn from it alone.
#pragma once

#include "book/workspace.h"
#include "report/text.h"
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
    // These take the whole screen.
    VIEW_LIST,
    VIEW_HELP,
    VIEW_COUNT,
    TAB_COUNT = VIEW_LIST
} View;

typedef struct {
    Text *text; // NULL until it is next drawn
    int height; // that it was laid out for
    int scroll;
    int anchor; // the line where its newest part starts
    bool seek;  // scroll to the anchor when it is next drawn
} Page;

typedef enum { FILTER_ALL, FILTER_DONE, FILTER_PENDING } Filter;

typedef struct {
    const Exercise *selected;
    Filter filter;
    GString *search;
    bool typing;
} List;

typedef struct {
    char *key; // of the race that was replayed
    Job *job;
    json_t *runs[2];
    char *problem;
    int first, step;
} Replaying;

// Checking every edited file, one after another.
typedef struct {
    Job *job;
    GPtrArray *exercises; // of const Exercise
    guint index;
    int passed;
    char *contents; // of the file in hand
    size_t size;
} Sweep;

typedef enum { QUESTION_NONE, QUESTION_RESET, QUESTION_SOLUTION } Question;

typedef struct {
    Workspace *workspace;
    Jobs *jobs;
    GHashTable *done; // of const Exercise

    const Exercise *exercise;
    Watch *watch;
    Job *judging;
    Stage stage;
    Verdict *verdict; // of the file as it is now, or NULL
    char *problem;    // why there is none, and none coming
    guint fault;      // the finding in focus
    bool solution_confirmed;
    Replaying replay;
    Sweep sweep;
    Job *prefetching;
    const Exercise *prefetched;

    View view;     // the one that has the keys
    View sides[2]; // the latest of each side
    View last_tab;
    bool help_over_list;
    Page pages[VIEW_COUNT];
    List list;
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
void session_show(Session *session, View view);

void session_open(Session *session, const Exercise *exercise);
// Drops the verdict and any run in hand, and judges the file as it is.
void session_judge(Session *session);
// Starts again whatever was running: after a suspension its time limits have passed.
void session_resume(Session *session);

// Takes in what has been recorded or edited elsewhere.
void session_count_done(Session *session);
bool session_is_done(const Session *session, const Exercise *exercise);
// Whether `contents` differ from the starter.
bool session_is_edited(const Exercise *exercise, const char *contents);
// False, and nothing is recorded, if the verdict is of some other text.
bool session_record(Session *session, const Exercise *exercise, const char *contents, size_t size,
                    const Verdict *verdict);
// The verdict is a pass, and no more of it is to come.
bool session_has_passed(const Session *session);

// The finding in focus, or NULL.
const Finding *session_fault(const Session *session);
// Moves the focus to the next or previous root cause.
void session_move_fault(Session *session, int direction);

static inline int view_side(View view)
{
    return view >= VIEW_VERDICT;
}
