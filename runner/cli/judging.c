#include "cli/judging.h"

#include "judge/verdict/annotations.h"
#include "report/glyph.h"
#include "report/markdown.h"
#include "report/report.h"
#include "report/witness.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_COMPILER, FORMAT_SARIF } VerdictFormat;

static VerdictFormat format;
static gboolean with_replay, with_efficiency;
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
    {"replay", 0, 0, G_OPTION_ARG_NONE, &with_replay,
     "also show every step of the orders that go wrong and right", NULL},
    G_OPTION_ENTRY_NULL,
};

// The line of stderr that holds the stage, or the program's latest output.
typedef enum { LINE_EMPTY, LINE_STAGE, LINE_OUTPUT } StatusLine;

static void clear_status(StatusLine *line)
{
    fputs(*line == LINE_STAGE ? "\r\033[K" : *line == LINE_OUTPUT ? "\n" : "", stderr);
    *line = LINE_EMPTY;
}

static void show_stage(Stage stage, void *data)
{
    StatusLine *line = data;
    clear_status(line);
    fprintf(stderr, "%s...", stage_name(stage));
    *line = LINE_STAGE;
}

static void show_output(const char *text, void *data)
{
    StatusLine *line = data;
    if (*line == LINE_STAGE)
        clear_status(line);
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    for (char **part = parts; *part; part++) {
        size_t length = strlen(*part);
        int spaces =
            (int)(length - strlen(g_strchomp(*part))); // text_visible would drop those after a prompt
        g_autofree char *visible = text_visible(*part);
        fprintf(stderr, "%s%s%*s", part == parts ? "" : "\n", visible, spaces, "");
        *line = length > 0 ? LINE_OUTPUT : LINE_EMPTY;
    }
}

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

Verdict *judging_attempt(const Attempt *given)
{
    bool watched = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    Attempt attempt = *given;
    attempt.seed = (guint32)seed;
    attempt.measures_efficiency = with_efficiency;
    attempt.on_stage = watched ? show_stage : NULL;
    attempt.on_output = isatty(STDIN_FILENO) ? show_output : NULL;
    StatusLine status = LINE_EMPTY;
    attempt.data = &status;
    g_autoptr(GError) error = NULL;
    g_autoptr(Judge) judge = judge_new(&judge_options, &error);
    Verdict *verdict = judge ? judge_attempt(judge, &attempt, &error) : NULL;
    attempt.on_output = NULL;
    if (verdict) // a verdict stands without them
        judge_find_witnesses(judge, &attempt, verdict, NULL);
    clear_status(&status);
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
