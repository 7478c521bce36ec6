#include "tui/keys.h"

#include "report/glyph.h"
#include "tui/terminal.h"

enum { MOST_KEYS = 8, KEY_COLUMN = 12, TWO_COLUMNS = 76, WIDEST_HELP = 110 };

typedef enum { GROUP_EXERCISE, GROUP_REPLAY, GROUP_MOVING, GROUP_LIST } Group;

typedef struct {
    Group group;
    Request request;
    gunichar keys[MOST_KEYS];
    const char *label; // NULL where the row above covers it
    const char *help;
} Binding;

static const Binding BINDINGS[] = {
    {GROUP_REPLAY, REQUEST_DOWN, {INPUT_RIGHT, ' '}, "Left Right", "step back, forward"},
    {GROUP_REPLAY, REQUEST_UP, {INPUT_LEFT}, NULL, NULL},
    {GROUP_REPLAY, REQUEST_FLIP, {'f'}, "f", "flip the order"},

    {GROUP_LIST, REQUEST_OPEN, {'\r', 'c'}, "Enter c", "continue at this exercise"},
    {GROUP_LIST, REQUEST_SEARCH, {'/', 's'}, "/ s", "search"},
    {GROUP_LIST, REQUEST_FILTER_DONE, {'d'}, "d p", "only done, only pending"},
    {GROUP_LIST, REQUEST_FILTER_PENDING, {'p'}, NULL, NULL},
    {GROUP_LIST, REQUEST_RESET, {'r', 'x'}, "r x", "reset this exercise"},
    {GROUP_LIST, REQUEST_LIST, {'q', 'l'}, "q l", "close the list"},

    {GROUP_EXERCISE, REQUEST_EDIT, {'e'}, "e", "edit, at the fault's line"},
    {GROUP_EXERCISE, REQUEST_RUN, {'r'}, "r", "judge again"},
    {GROUP_EXERCISE, REQUEST_NEXT, {'n'}, "n", "next pending exercise"},
    {GROUP_EXERCISE, REQUEST_HINT, {'h'}, "h", "hint, one at a time"},
    {GROUP_EXERCISE, REQUEST_VERDICT, {'v'}, "v", "the verdict"},
    {GROUP_EXERCISE, REQUEST_NEXT_FAULT, {']'}, "[ ]", "previous, next finding"},
    {GROUP_EXERCISE, REQUEST_PREVIOUS_FAULT, {'['}, NULL, NULL},
    {GROUP_EXERCISE, REQUEST_WHY, {'w'}, "w", "why this is a fault"},
    {GROUP_EXERCISE, REQUEST_REPLAY, {'p'}, "p", "replay the race"},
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
    {GROUP_MOVING, REQUEST_NEXT_TAB, {'\t'}, "Tab 1-7", "next tab, that tab"},
    {GROUP_MOVING, REQUEST_PREVIOUS_TAB, {INPUT_BACK_TAB}, NULL, NULL},
    {GROUP_MOVING, REQUEST_TAB, {'1', '2', '3', '4', '5', '6', '7'}, NULL, NULL},
    {GROUP_MOVING, REQUEST_BACK, {INPUT_ESCAPE}, "Esc", "back, or stop checking"},
    {GROUP_MOVING, REQUEST_REDRAW, {CONTROL('L')}, "Ctrl-L", "redraw"},
    {GROUP_MOVING, REQUEST_HELP, {'?'}, "?", "this help"},
};

static bool applies(Group group, View view)
{
    return group == GROUP_MOVING || (group == GROUP_LIST && view == VIEW_LIST) ||
           (group == GROUP_REPLAY && view == VIEW_REPLAY) || (group == GROUP_EXERCISE && view != VIEW_LIST);
}

Request keys_lookup(View view, gunichar key)
{
    if (view == VIEW_HELP && key == 'q')
        return REQUEST_BACK;
    for (size_t i = 0; i < G_N_ELEMENTS(BINDINGS); i++)
        for (const gunichar *bound = BINDINGS[i].keys; *bound; bound++)
            if (*bound == key && applies(BINDINGS[i].group, view))
                return BINDINGS[i].request;
    return REQUEST_NONE;
}

static void add_group(Text *text, Group group, const char *title)
{
    glyph_heading(text, title);
    for (size_t i = 0; i < G_N_ELEMENTS(BINDINGS); i++) {
        if (BINDINGS[i].group != group || !BINDINGS[i].label)
            continue;
        text_add(text, STYLE_KEY, BINDINGS[i].label);
        text_pad_to(text, KEY_COLUMN);
        text_paragraph(text, STYLE_PLAIN, BINDINGS[i].help);
    }
}

void keys_render_help(Text *text)
{
    int column = MIN(text->width, WIDEST_HELP) / 2;
    bool beside = text->width >= TWO_COLUMNS;
    g_autoptr(Text) left = text_new_like(text, beside ? column - 2 : text->width);
    g_autoptr(Text) right = text_new_like(text, column);
    add_group(left, GROUP_EXERCISE, "In an exercise");
    add_group(left, GROUP_REPLAY, "In the replay");
    add_group(beside ? right : left, GROUP_MOVING, "Moving about");
    add_group(beside ? right : left, GROUP_LIST, "In the list");
    text_beside(text, left, right, column);
}

typedef struct {
    const char *key, *word;
    bool offered;
} Offer;

static int offer_width(const Offer *offer)
{
    return text_measure(offer->key) + 1 + text_measure(offer->word);
}

// The last two always show.
static void add_offers(Text *text, const Offer *offers, size_t count)
{
    int reserved = offer_width(&offers[count - 2]) + 2 + offer_width(&offers[count - 1]);
    for (size_t i = 0; i < count; i++) {
        bool fits = text_column(text) + offer_width(&offers[i]) + 2 + reserved <= text->width;
        if (!offers[i].offered || (!fits && i + 2 < count))
            continue;
        text_add(text, STYLE_KEY, offers[i].key);
        text_addf(text, STYLE_PLAIN, " %s  ", offers[i].word);
    }
}

static void add_exercise_offers(Text *text, const Session *session)
{
    const Finding *fault = session_fault(session);
    bool replay = session->view == VIEW_REPLAY && session->replay.runs[1];
    bool passed = session_has_passed(session);
    const Offer offers[] = {
        {text->ascii ? "Left Right" : "← →", "step", replay},
        {"f", "flip", replay},
        {"n", "next", passed},
        {"v", "verdict", session->view != VIEW_VERDICT},
        {"e", "edit", true},
        {"h", "hint", !passed && workspace_offers_hints(session->workspace, session->exercise, NULL)},
        {"p", "replay", fault && fault->replay_key && session->view != VIEW_REPLAY},
        {"l", "list", true},
        {"r", "run", true},
        {"x", "reset", true},
        {"n", "skip", !passed},
        {"c", "check all", true},
        {"w", "why", fault != NULL},
        {"s", "solution", workspace_offers_solution(session->workspace, session->exercise, NULL)},
        {"/", "search", true},
        {"j k", "scroll", !replay},
        {"?", "keys", true},
        {"q", "quit", true},
    };
    add_offers(text, offers, G_N_ELEMENTS(offers));
}

void keys_render_footer(Text *text, const Session *session)
{
    static const Offer QUESTION[] = {{"y", "yes", true}, {"n", "no", true}};
    static const Offer TYPING[] = {{"Enter", "keep these", true}, {"Esc", "show all", true}};
    static const Offer HELP[] = {{"j k", "scroll", true}, {"q", "back", true}};
    static const Offer LIST[] = {
        {"Enter", "open", true}, {"j k", "move", true}, {"/", "search", true}, {"d", "done", true},
        {"p", "pending", true},  {"r", "reset", true},  {"?", "keys", true},   {"q", "back", true},
    };
    if (session->question)
        add_offers(text, QUESTION, G_N_ELEMENTS(QUESTION));
    else if (session->list.typing)
        add_offers(text, TYPING, G_N_ELEMENTS(TYPING));
    else if (session->view == VIEW_LIST)
        add_offers(text, LIST, G_N_ELEMENTS(LIST));
    else if (session->view == VIEW_HELP)
        add_offers(text, HELP, G_N_ELEMENTS(HELP));
    else
        add_exercise_offers(text, session);
}
