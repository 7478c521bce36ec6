#include "cli/status_line.h"

#include "report/text.h"

#include <sys/ioctl.h>

// A quick check shows only its verdict. A log gets a line now and then, where a terminal's is redrawn.
static const struct {
    gint64 delay, interval;
} PACE[2] = {[false] = {5 * G_TIME_SPAN_SECOND, 10 * G_TIME_SPAN_SECOND},
             [true] = {G_TIME_SPAN_SECOND / 2, G_TIME_SPAN_SECOND / 5}};

static void clear(StatusLine *line)
{
    fputs(line->holds == LINE_STATUS ? "\r\033[K" : line->holds == LINE_OUTPUT ? "\n" : "", stderr);
    line->holds = LINE_EMPTY;
}

// A line that wraps could not be erased.
static void show_status(StatusLine *line, const char *text)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *visible = text_visible(text);
    g_autofree char *fitted =
        g_utf8_substring(visible, 0, MIN(g_utf8_strlen(visible, -1), size.ws_col ? size.ws_col - 1 : 200));
    clear(line);
    fprintf(stderr, "%s%s", fitted, line->is_terminal ? "" : "\n");
    line->holds = line->is_terminal ? LINE_STATUS : LINE_EMPTY;
}

static void show_stage(Stage stage, void *data)
{
    StatusLine *line = data;
    g_autofree char *text = g_strconcat(stage_name(stage), "...", NULL);
    if (stage == STAGE_SIMULATING)
        line->simulating_since = g_get_monotonic_time();
    if (line->is_terminal)
        show_status(line, text);
}

static void add_time_left(GString *text, double seconds)
{
    if (seconds >= 2 * 3600)
        g_string_append_printf(text, ", about %.0f h left", seconds / 3600);
    else if (seconds >= 2 * 60)
        g_string_append_printf(text, ", about %.0f min left", seconds / 60);
    else if (seconds >= 0)
        g_string_append_printf(text, ", about %.0f s left", seconds);
}

static char *progress_text(const RunProgress *progress)
{
    GString *text = g_string_new("Simulating");
    if (progress->run > 1)
        g_string_append_printf(text, " (order %d)", progress->run);
    if (progress->kernel)
        g_string_append_printf(text, " %.30s: %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " blocks",
                               progress->kernel, progress->blocks_done, progress->blocks);
    else
        g_string_append(text, " host code");
    add_time_left(text, progress->kernel ? progress->seconds_left : -1);
    if (progress->launches_done > 0)
        g_string_append_printf(text, "; launches done: %" G_GINT64_FORMAT, progress->launches_done);
    return g_string_free(text, FALSE);
}

static void note_fault(const Finding *fault, void *data)
{
    StatusLine *line = data;
    g_autofree char *place = fault->site_count
                                 ? g_strdup_printf(" at %s:%d", fault->sites->file, fault->sites->line)
                                 : g_strdup("");
    g_autofree char *start = g_strdup_printf("Found %s%s: ", kind_name(fault->kind), place);
    for (const char *const *known = words_list(line->faults); *known; known++)
        if (g_str_has_prefix(*known, start))
            return;
    words_printf(line->faults, "%s%s", start, fault->message);
}

static void show_new_faults(StatusLine *line)
{
    for (const char *fault; (fault = words_list(line->faults)[line->faults_shown]);) {
        g_autofree char *visible = text_visible(fault);
        clear(line);
        fprintf(stderr, "%s\n", visible);
        if (line->faults_shown++ == 0 && line->is_terminal)
            fputs("Press Ctrl-C for the verdict so far.\n", stderr);
    }
}

static void show_progress(const RunProgress *progress, void *data)
{
    StatusLine *line = data;
    gint64 now = g_get_monotonic_time();
    // An unfinished line of the program's may be a prompt.
    if (now - line->simulating_since < PACE[line->is_terminal].delay || line->holds == LINE_OUTPUT)
        return;
    show_new_faults(line);
    if (now - line->shown_at < PACE[line->is_terminal].interval || (line->prompts && !progress->kernel))
        return;
    line->shown_at = now;
    g_autofree char *text = progress_text(progress);
    show_status(line, text);
}

static void show_output(const char *text, void *data)
{
    StatusLine *line = data;
    line->prompts = true;
    if (line->holds == LINE_STATUS)
        clear(line);
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    for (char **part = parts; *part; part++) {
        size_t length = strlen(*part);
        // text_visible would drop the spaces after a prompt.
        int spaces = (int)(length - strlen(g_strchomp(*part)));
        g_autofree char *visible = text_visible(*part);
        fprintf(stderr, "%s%s%*s", part == parts ? "" : "\n", visible, spaces, "");
        line->holds = length > 0 ? LINE_OUTPUT : LINE_EMPTY;
    }
}

void status_line_open(StatusLine *line, Attempt *attempt, bool for_people)
{
    *line = (StatusLine){.is_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                         .faults = words_new()};
    attempt->data = line;
    attempt->on_stage = show_stage;
    attempt->on_output = isatty(STDIN_FILENO) ? show_output : NULL;
    attempt->on_progress = line->is_terminal || for_people ? show_progress : NULL;
    attempt->on_fault = note_fault;
}

void status_line_close(StatusLine *line, Attempt *attempt)
{
    clear(line);
    g_ptr_array_unref(line->faults);
    attempt->on_stage = NULL;
    attempt->on_output = NULL;
    attempt->on_progress = NULL;
    attempt->on_fault = NULL;
}
