#include "cli/judging.h"

#include "cli/status_line.h"
#include "judge/verdict/annotations.h"
#include "report/glyph.h"
#include "report/markdown.h"
#include "report/report.h"
#include "report/witness.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_COMPILER, FORMAT_SARIF } VerdictFormat;

static VerdictFormat format;
static gboolean with_replay, with_efficiency, without_efficiency;
static guint64 seed = JUDGE_DEFAULT_SEED;

static gboolean parse_seed(const char *option, const char *value, void *data, GError **error)
{
    (void)data;
    if (g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT32, &seed, NULL))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s takes a whole number from 0 to %u, not '%s'", option, G_MAXUINT32, value);
    return FALSE;
}

// --json has no value.
static gboolean parse_format(const char *option, const char *value, void *data, GError **error)
{
    (void)data;
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_COMPILER] = "compiler",
                                        [FORMAT_SARIF] = "sarif"};
    for (format = 0; format < G_N_ELEMENTS(names); format++)
        if (g_str_equal(value ? value : "json", names[format]))
            return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s is text, json, compiler or sarif, not '%s'", option, value);
    return FALSE;
}

const GOptionEntry judging_option_table[] = {
    {"seed", 0, 0, G_OPTION_ARG_CALLBACK, parse_seed, "the seed for inputs and schedules (default 1)", "N"},
    {"json", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_format, "print the verdict as JSON", NULL},
    {"format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
     "print it as text, json, compiler (for editors) or sarif (for code review)", "NAME"},
    {"efficiency", 0, 0, G_OPTION_ARG_NONE, &with_efficiency,
     "also count bank conflicts, sectors and divergent branches on each line", NULL},
    {"no-efficiency", 0, 0, G_OPTION_ARG_NONE, &without_efficiency,
     "do not count them for `check --json`, which saves a build and a run", NULL},
    {"replay", 0, 0, G_OPTION_ARG_NONE, &with_replay,
     "also show every step of the orders that go wrong and right", NULL},
    G_OPTION_ENTRY_NULL,
};

bool judging_prints_json(void)
{
    return format == FORMAT_JSON;
}

void judging_print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
}

static const Finding *first_race(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict_finding(verdict, i)->replay_key)
            return verdict_finding(verdict, i);
    return NULL;
}

// Both orders, or NULL.
static json_t *replay_first_race(Judge *judge, const Attempt *attempt, const Verdict *verdict)
{
    json_auto_t *orders = json_array();
    for (int first = 0; first_race(verdict) && first < 2; first++) {
        g_autoptr(GError) error = NULL;
        if (json_array_append_new(orders, judge_replay(judge, attempt, first_race(verdict), first, &error)) !=
            0) {
            cli_error("no replay: %s", error->message);
            return NULL;
        }
    }
    return first_race(verdict) ? json_incref(orders) : NULL;
}

static void print_compiler_lines(const Verdict *verdict)
{
    g_autoptr(Words) lines = verdict_to_compiler_lines(verdict);
    for (const char *const *line = words_list(lines); *line; line++) {
        g_autofree char *visible = text_visible(*line);
        puts(visible);
    }
}

static void print_replays(const Verdict *verdict)
{
    g_autoptr(Text) text = text_new_for(stdout);
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict_finding(verdict, i)->witness)
            witness_render_whole(text, verdict, verdict_finding(verdict, i));
    text_gap(text);
    text_print(text, stdout);
}

static void print_text(const Verdict *verdict)
{
    if (with_replay)
        print_replays(verdict);
    if (verdict_exit_status(verdict) != STATUS_ERROR)
        report_print(verdict, stdout);
}

static void print_verdict(const Verdict *verdict, json_t *orders)
{
    if (format == FORMAT_TEXT) {
        print_text(verdict);
    } else if (format == FORMAT_COMPILER) {
        print_compiler_lines(verdict);
    } else {
        json_auto_t *json = format == FORMAT_JSON ? verdict_to_json(verdict) : verdict_to_sarif(verdict);
        if (format == FORMAT_JSON)
            json_object_set(json, "replay", orders);
        judging_print_json(json);
    }
}

void judging_print_debrief(const Exercise *exercise)
{
    if (format != FORMAT_TEXT || !*exercise->debrief)
        return;
    g_autoptr(Text) text = text_new_for(stdout);
    glyph_heading(text, "Debrief");
    markdown_render(text, exercise->debrief);
    putchar('\n');
    text_print(text, stdout);
}

static volatile sig_atomic_t interrupted;

static void note_interruption(int number)
{
    (void)number;
    interrupted = true;
}

// A second Ctrl-C ends this program at once.
static void catch_interruption(void)
{
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESETHAND | SA_RESTART},
              NULL);
}

Verdict *judging_attempt(const Attempt *given)
{
    return judging_project(given, NULL);
}

Verdict *judging_project(const Attempt *given, const ProjectSpec *spec)
{
    Attempt attempt = *given;
    attempt.seed = (guint32)seed;
    attempt.measures_efficiency = with_efficiency;
    attempt.tries_efficiency = format == FORMAT_JSON && !attempt.exercise && !without_efficiency;
    judge_options.interrupted = &interrupted;
    g_autoptr(GError) error = NULL;
    g_autoptr(Judge) judge = judge_new(&judge_options, &error);
    if (!attempt.exercise)
        catch_interruption();
    g_autoptr(Project) project = judge && spec ? project_new(judge, spec) : NULL;
    attempt.project = project;
    StatusLine status;
    status_line_open(&status, &attempt, format == FORMAT_TEXT);
    Verdict *verdict = judge ? judge_attempt(judge, &attempt, &error) : NULL;
    attempt.on_output = NULL;
    attempt.on_progress = NULL;
    if (verdict && !interrupted) // a verdict stands without them
        judge_find_witnesses(judge, &attempt, verdict, NULL);
    status_line_close(&status, &attempt);
    if (!verdict || verdict_exit_status(verdict) == STATUS_ERROR)
        cli_error("%s", verdict ? verdict->problem : error->message);
    if (verdict) {
        json_auto_t *orders =
            with_replay && format == FORMAT_JSON ? replay_first_race(judge, &attempt, verdict) : NULL;
        print_verdict(verdict, orders);
    }
    return verdict;
}

ExitStatus judging_status(const Verdict *verdict)
{
    return verdict ? (ExitStatus)verdict_exit_status(verdict) : STATUS_ERROR;
}
