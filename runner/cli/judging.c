#include "cli/judging.h"

#include "report/report.h"

static gboolean as_json;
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

const GOptionEntry judging_option_table[] = {
    {"seed", 0, 0, G_OPTION_ARG_CALLBACK, parse_seed, "the seed for inputs and schedules (default 1)", "N"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the verdict as JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static void show_stage(Stage stage, void *data)
{
    (void)data;
    fprintf(stderr, "\r\033[K%s...", stage_name(stage));
}

Verdict *judging_attempt(const Attempt *given)
{
    bool watched = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    Attempt attempt = *given;
    attempt.seed = (guint32)seed;
    attempt.on_stage = watched ? show_stage : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Judge) judge = judge_new(&judge_options, &error);
    Verdict *verdict = judge ? judge_attempt(judge, &attempt, &error) : NULL;
    if (watched)
        fputs("\r\033[K", stderr);
    if (!verdict)
        cli_error("%s", error->message);
    return verdict;
}

void judging_print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
}

ExitStatus judging_print(const Verdict *verdict)
{
    ExitStatus status = (ExitStatus)verdict_exit_status(verdict);
    if (status == STATUS_ERROR)
        cli_error("%s", verdict->problem);
    if (as_json) {
        json_auto_t *json = verdict_to_json(verdict);
        judging_print_json(json);
    } else if (status != STATUS_ERROR) {
        report_print(verdict, stdout);
    }
    return status;
}
