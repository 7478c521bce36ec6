#include "tui/keys.h"

#include "report/glyph.h"
#include "tui/guessing.h"
#include "tui/terminal.h"

enum { MOST_KEYS = 10, KEY_COLUMN = 12, TWO_COLUMNS = 76, WIDEST_HELP = 110 };

typedef enum {
    GROUP_EXERCISE,
    GROUP_GUESS,
    GROUP_REPLAY,
    GROUP_MOVING,
    GROUP_TABS,
    GROUP_LIST,
    GROUP_KINDS,
    GROUP_REVIEW,
    GROUP_SCHEDULE
} KeyGroup;

typedef struct {
    KeyGroup group;
    Request request;
    gunichar keys[MOST_KEYS];
    const char *label; // NULL where the row above covers it
    const char *help;
} KeyBinding;

static const KeyBinding BINDINGS[] = {
    {GROUP_GUESS, REQUEST_MARK, {' '}, "Space", "mark the line; or a click"},
    {GROUP_GUESS, REQUEST_GUESS, {'\r'}, "Enter", "guess: choose the kind"},

    {GROUP_KINDS, REQUEST_CHOOSE, {'\r'}, NULL, NULL},
    {GROUP_KINDS, REQUEST_BACK, {'q'}, NULL, NULL},

    {GROUP_REVIEW, REQUEST_APPROVE, {'a'}, "a", "approve the patch"},
    {GROUP_REVIEW, REQUEST_REJECT, {'r'}, "r", "reject it, and say why"},
    {GROUP_REVIEW, REQUEST_NEXT, {'n', '\r'}, "n Enter", "next patch"},
    {GROUP_REVIEW, REQUEST_BACK, {'q'}, "q", "end the review"},

    {GROUP_SCHEDULE,
     REQUEST_STEP,
     {'1', '2', '3', '4', '5', '6', '7', '8', '9'},
     "1-9",
     "step that thread or stream"},
    {GROUP_SCHEDULE, REQUEST_STEP, {'\r', ' ', INPUT_RIGHT}, "Enter", "step the selected one"},
    {GROUP_SCHEDULE, REQUEST_STEP, {'a', 'b', 'c', 'd'}, "a-d", "choose what a load sees"},
    {GROUP_SCHEDULE, REQUEST_RUN_PLAYER, {'r'}, "r", "run it until it waits, or until a load has a choice"},
    {GROUP_SCHEDULE, REQUEST_FINISH, {'f'}, "f", "let everyone finish"},
    {GROUP_SCHEDULE, REQUEST_UNDO, {'u', INPUT_LEFT, INPUT_BACKSPACE}, "u", "undo a move"},
    {GROUP_SCHEDULE, REQUEST_RESTART, {'x'}, "x", "start again"},
    {GROUP_SCHEDULE, REQUEST_EDIT, {'e'}, "e", "edit the file"},
    {GROUP_SCHEDULE, REQUEST_BACK, {'q'}, "q", "back to the exercise"},

    {GROUP_REPLAY, REQUEST_DOWN, {INPUT_RIGHT, ' '}, "Left Right", "step back, forward"},
    {GROUP_REPLAY, REQUEST_UP, {INPUT_LEFT}, NULL, NULL},
    {GROUP_REPLAY, REQUEST_FLIP, {'f'}, "f", "go to the other order"},

    {GROUP_LIST, REQUEST_OPEN, {'\r', 'c'}, "Enter c", "continue at this exercise"},
    {GROUP_LIST, REQUEST_SEARCH, {'/', 's'}, "/ s", "search"},
    {GROUP_LIST, REQUEST_FILTER_DONE, {'d'}, "d p", "only done, only pending"},
    {GROUP_LIST, REQUEST_FILTER_PENDING, {'p'}, NULL, NULL},
    {GROUP_LIST, REQUEST_RESET, {'r', 'x'}, "r x", "reset this exercise"},
    {GROUP_LIST, REQUEST_REVIEW, {'R'}, "R D", "review this one, drill"},
    {GROUP_LIST, REQUEST_DRILL, {'D'}, NULL, NULL},
    {GROUP_LIST, REQUEST_LIST, {'q', 'l'}, "q l", "close the list"},

    {GROUP_EXERCISE, REQUEST_EDIT, {'e'}, "e", "edit the file"},
    {GROUP_EXERCISE, REQUEST_RUN, {'r'}, "r", "judge again"},
    {GROUP_EXERCISE, REQUEST_NEXT, {'n'}, "n", "next pending exercise"},
    {GROUP_EXERCISE, REQUEST_HINT, {'h'}, "h", "hint, one at a time"},
    {GROUP_EXERCISE, REQUEST_VERDICT, {'v'}, "v o", "verdict, printf output"},
    {GROUP_EXERCISE, REQUEST_OUTPUT, {'o'}, NULL, NULL},
    {GROUP_EXERCISE, REQUEST_REVEAL, {'a'}, "a", "show all findings"},
    {GROUP_EXERCISE, REQUEST_TOGGLE_GUIDED, {'m'}, "m", "guided mode on, off"},
    {GROUP_EXERCISE, REQUEST_NEXT_FAULT, {']'}, "[ ]", "previous, next finding"},
    {GROUP_EXERCISE, REQUEST_PREVIOUS_FAULT, {'['}, NULL, NULL},
    {GROUP_EXERCISE, REQUEST_WHY, {'w'}, "w", "why this is a bug"},
    {GROUP_EXERCISE, REQUEST_REPLAY, {'p'}, "p", "replay how it goes wrong"},
    {GROUP_EXERCISE, REQUEST_SCHEDULE, {'S'}, "S", "be the scheduler"},
    {GROUP_EXERCISE, REQUEST_REVIEW, {'R'}, "R D", "review patches, drill"},
    {GROUP_EXERCISE, REQUEST_DRILL, {'D'}, NULL, NULL},
    {GROUP_EXERCISE, REQUEST_SOLUTION, {'s'}, "s", "the model answer"},
    {GROUP_EXERCISE, REQUEST_RESET, {'x'}, "x", "reset, with a backup"},
    {GROUP_EXERCISE, REQUEST_CHECK_ALL, {'c'}, "c", "check all edited files"},
    {GROUP_EXERCISE, REQUEST_LIST, {'l'}, "l /", "list, search exercises"},
    {GROUP_EXERCISE, REQUEST_SEARCH, {'/'}, NULL, NULL},
    {GROUP_EXERCISE, REQUEST_QUIT, {'q'}, "q", "quit"},

    {GROUP_MOVING, REQUEST_DOWN, {'j', INPUT_DOWN}, "j k", "down, up; or arrows, wheel"},
    {GROUP_MOVING, REQUEST_UP, {'k', INPUT_UP}, NULL, NULL},
    {GROUP_MOVING,
     REQUEST_PAGE_DOWN,
     {INPUT_PAGE_DOWN, ' ', CONTROL('F')},
     "PgDn PgUp",
     "by pages; or Space, b"},
    {GROUP_MOVING, REQUEST_PAGE_UP, {INPUT_PAGE_UP, 'b', CONTROL('B')}, NULL, NULL},
    {GROUP_MOVING, REQUEST_TOP, {'g', INPUT_HOME}, "g G", "top, bottom"},
    {GROUP_MOVING, REQUEST_BOTTOM, {'G', INPUT_END}, NULL, NULL},
    {GROUP_TABS, REQUEST_NEXT_TAB, {'\t'}, "Tab 1-8", "next tab, that tab"},
    {GROUP_TABS, REQUEST_PREVIOUS_TAB, {INPUT_BACK_TAB}, NULL, NULL},
    {GROUP_TABS, REQUEST_TAB, {'1', '2', '3', '4', '5', '6', '7', '8'}, NULL, NULL},
    {GROUP_MOVING, REQUEST_BACK, {INPUT_ESCAPE}, "Esc", "back, or stop checking"},
    {GROUP_MOVING, REQUEST_REDRAW, {CONTROL('L')}, "Ctrl-L", "redraw"},
    {GROUP_MOVING, REQUEST_HELP, {'?'}, "?", "this help"},
};

static bool applies(KeyGroup group, const Session *session)
{
    ViewId view = session->view;
    switch (group) {
    case GROUP_EXERCISE:
        return view < TAB_COUNT || (view == VIEW_HELP && session->under_help < TAB_COUNT);
    case GROUP_TABS:
        return view < TAB_COUNT || view == VIEW_LIST;
    case GROUP_GUESS:
        return view == VIEW_TASK && guessing_is_open(session);
    case GROUP_REPLAY:
        return view == VIEW_REPLAY;
    case GROUP_LIST:
        return view == VIEW_LIST;
    case GROUP_KINDS:
        return view == VIEW_KINDS;
    case GROUP_REVIEW:
        return view == VIEW_REVIEW;
    case GROUP_SCHEDULE:
        return view == VIEW_SCHEDULE;
    default:
        return true;
    }
}

Request keys_lookup(const Session *session, gunichar key)
{
    if (session->view == VIEW_HELP && key == 'q')
        return REQUEST_BACK;
    for (size_t i = 0; i < G_N_ELEMENTS(BINDINGS); i++)
        for (const gunichar *bound = BINDINGS[i].keys; *bound; bound++)
            if (*bound == key && applies(BINDINGS[i].group, session))
                return BINDINGS[i].request;
    return REQUEST_NONE;
}

static void add_group(Text *text, KeyGroup group, const char *title)
{
    if (title)
        glyph_heading(text, title);
    for (size_t i = 0; i < G_N_ELEMENTS(BINDINGS); i++) {
        if (BINDINGS[i].group != group || !BINDINGS[i].label)
            continue;
        text_add(text, STYLE_KEY, BINDINGS[i].label);
        text_pad_to(text, KEY_COLUMN);
        text_paragraph(text, STYLE_PLAIN, BINDINGS[i].help);
    }
}

static void add_scheduler_signs(Text *text)
{
    glyph_heading(text, "Signs");
    text_addf(text, STYLE_KEY, "1 2%s", glyph(text, GLYPH_RIGHT));
    text_pad_to(text, KEY_COLUMN);
    text_paragraph(text, STYLE_PLAIN, "numbers 1 and 2 of the list are both at this line");
    text_add(text, STYLE_KEY, "*");
    text_pad_to(text, KEY_COLUMN);
    text_paragraph(text, STYLE_PLAIN, "the last move changed this value");
}

void keys_render_help(Text *text, ViewId view)
{
    int column = MIN(text->width, WIDEST_HELP) / 2;
    bool beside = text->width >= TWO_COLUMNS;
    g_autoptr(Text) left = text_new_like(text, beside ? column - 2 : text->width);
    g_autoptr(Text) right = text_new_like(text, column);
    Text *second = beside ? right : left;
    if (view == VIEW_LIST) {
        add_group(left, GROUP_LIST, "In the list");
    } else if (view == VIEW_REVIEW) {
        add_group(left, GROUP_REVIEW, "In a review");
    } else if (view == VIEW_SCHEDULE) {
        add_group(left, GROUP_SCHEDULE, "As the scheduler");
        add_scheduler_signs(left);
    } else {
        add_group(left, GROUP_EXERCISE, "In an exercise");
        add_group(second, GROUP_GUESS, "Finding the bug, in the task");
        add_group(second, GROUP_REPLAY, "In the replay");
    }
    add_group(second, GROUP_MOVING, "Moving about");
    if (view < TAB_COUNT)
        add_group(second, GROUP_TABS, NULL);
    text_beside(text, left, right, column);
}
