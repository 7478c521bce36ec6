#include "tui/footer.h"

#include "tui/guessing.h"
#include "tui/replaying.h"
#include "tui/scheduling.h"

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
    bool replay = session->view == VIEW_REPLAY && replaying_is_possible(session);
    bool passed = session_has_passed(session);
    bool marking = session->view == VIEW_TASK && guessing_is_open(session);
    bool solutions = workspace_offers_solution(session->workspace, session->exercise, NULL);
    bool is_lab = exercise_is_lab(session->exercise);
    const Offer offers[] = {
        {"S", "schedule", scheduling_is_asked_for(session)},
        {"j k", "move", marking},
        {"Space", "mark", marking},
        {"Enter", "guess", marking},
        {"1", "find the bug", session->hidden && !marking},
        {text->ascii ? "Left Right" : "← →", "step", replay},
        {"f", "other order", replay && witness_step_count(fault, !session->replay.order) > 0},
        {"n", "next", passed},
        {"R", "review", passed && solutions && !is_lab},
        {"v", "verdict", session->view != VIEW_VERDICT && !marking},
        {"e", "edit", true},
        {"h", "hint", !passed && workspace_offers_hints(session->workspace, session->exercise, NULL)},
        {"a", "reveal", session->hidden != NULL},
        {"p", "replay", fault && fault->witness && session->view != VIEW_REPLAY},
        {"l", "list", true},
        {"S", "schedule", !scheduling_is_asked_for(session) && !is_lab},
        {"r", "run", true},
        {"x", "reset", true},
        {"n", "skip", !passed},
        {"c", "check all", true},
        {"w", "why", fault != NULL},
        {"s", "solution", solutions},
        {"/", "search", true},
        {"j k", "scroll", !replay && !marking},
        {"?", "keys", true},
        {"q", "quit", true},
    };
    add_offers(text, offers, G_N_ELEMENTS(offers));
}

static void add_review_offers(Text *text, const Reviewing *review)
{
    bool over = review->index == review->round->len;
    const Offer offers[] = {
        {"a", "approve", !over && !review->decided},
        {"r", "reject", !over && !review->decided},
        {"n", over ? "another round" : "next", over || review->decided},
        {"j k", "scroll", !over},
        {"?", "keys", true},
        {"q", "back", true},
    };
    add_offers(text, offers, G_N_ELEMENTS(offers));
}

static void add_schedule_offers(Text *text, const Session *session)
{
    const PlayState *state = scheduling_state(session);
    bool goes_on = state && state->outcome == PLAY_GOES_ON, choosing = session->schedule.choosing;
    bool moved = state && state->moves > 0;
    g_autofree char *digits = g_strdup_printf("1-%u", state ? state->players->len : 0);
    const Offer offers[] = {
        {"Enter", "or its letter: choose", choosing},
        {digits, "step", goes_on && !choosing},
        {"j k", "select", goes_on},
        {"r", "run to wait", goes_on && !choosing},
        {"f", "finish", goes_on && !choosing},
        {"u", "undo", moved},
        {"x", "restart", moved},
        {"e", "edit", true},
        {"PgUp PgDn", "scroll", true},
        {"?", "keys", true},
        {"q", "back", true},
    };
    add_offers(text, offers, G_N_ELEMENTS(offers));
}

void footer_render(Text *text, const Session *session)
{
    static const Offer QUESTION[] = {{"y", "yes", true}, {"n", "no", true}};
    static const Offer TYPING[] = {{"Enter", "keep these", true}, {"Esc", "show all", true}};
    static const Offer HELP[] = {{"j k", "scroll", true}, {"q", "back", true}};
    static const Offer KINDS[] = {
        {"j k", "move", true}, {"Enter", "or its letter: choose", true}, {"q", "back", true}};
    static const Offer LIST[] = {
        {"Enter", "open", true}, {"j k", "move", true},  {"/", "search", true},
        {"d", "done", true},     {"p", "pending", true}, {"r", "reset", true},
        {"D", "drill", true},    {"?", "keys", true},    {"q", "back", true},
    };
    if (session->question)
        add_offers(text, QUESTION, G_N_ELEMENTS(QUESTION));
    else if (session->list.typing)
        add_offers(text, TYPING, G_N_ELEMENTS(TYPING));
    else if (session->view == VIEW_LIST)
        add_offers(text, LIST, G_N_ELEMENTS(LIST));
    else if (session->view == VIEW_KINDS)
        add_offers(text, KINDS, G_N_ELEMENTS(KINDS));
    else if (session->view == VIEW_REVIEW)
        add_review_offers(text, &session->review);
    else if (session->view == VIEW_SCHEDULE)
        add_schedule_offers(text, session);
    else if (session->view == VIEW_HELP)
        add_offers(text, HELP, G_N_ELEMENTS(HELP));
    else
        add_exercise_offers(text, session);
}
