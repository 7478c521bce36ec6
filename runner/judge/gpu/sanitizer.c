#include "judge/gpu/sanitizer.h"

#include "judge/build/toolchain.h"
#include "judge/verdict/merge.h"

enum { MAX_NOTES = 20, SLOWDOWN = 4 };

const char *const sanitizer_tools[SANITIZER_TOOLS] = {"memcheck", "racecheck", "synccheck", "initcheck"};

// <record> holds <kind>, <what> with a <text>, and a <where> with a <path> and a <line> for each place;
// then perhaps the callers, each a <frame>.
typedef struct {
    const char *tool;
    json_t *notes;
    bool opened;
    char *kind, *text, *path;
    json_t *sites;
} Reader;

static const char *kind_of(const Reader *reader)
{
    if (g_strcmp0(reader->kind, "Api") == 0)
        return "api-error";
    if (g_str_equal(reader->tool, "racecheck"))
        return "shared-race";
    if (g_str_equal(reader->tool, "initcheck"))
        return "uninitialized-read";
    if (g_str_equal(reader->tool, "synccheck"))
        return strstr(reader->text, "Divergent thread(s) in block") ? "divergent-barrier" : "warp-mask";
    return strstr(reader->text, "after-free") || strstr(reader->text, "after free") ? "use-after-free"
                                                                                    : "out-of-bounds";
}

static void clear_record(Reader *reader)
{
    g_clear_pointer(&reader->kind, g_free);
    g_clear_pointer(&reader->text, g_free);
    g_clear_pointer(&reader->path, g_free);
    json_array_clear(reader->sites);
}

static void end_record(Reader *reader)
{
    if (!reader->text)
        reader->text = g_strdup("a fault");
    json_t *note = finding_new(kind_of(reader), "compute-sanitizer's %s reports: %s%s", reader->tool,
                               reader->text, g_str_has_suffix(reader->text, ".") ? "" : ".");
    json_object_update_new(note, json_pack("{ss ss sb so}", "severity", "note", "judge", "sanitizer",
                                           "review", true, "sites", json_deep_copy(reader->sites)));
    json_auto_t *one = json_pack("[o]", note);
    if (json_array_size(reader->notes) < MAX_NOTES)
        merge_findings(reader->notes, one);
    clear_record(reader);
}

static void on_end(GMarkupParseContext *context, const char *name, void *data, GError **error)
{
    (void)context, (void)error;
    Reader *reader = data;
    reader->opened |= g_str_equal(name, "ComputeSanitizerOutput");
    if (g_str_equal(name, "record"))
        end_record(reader);
}

static void replace(char **field, char *value)
{
    g_free(*field);
    *field = value;
}

static void on_text(GMarkupParseContext *context, const char *text, gsize length, void *data, GError **error)
{
    (void)error;
    Reader *reader = data;
    const GSList *open = g_markup_parse_context_get_element_stack(context);
    if (!open || !open->next)
        return;
    g_autofree char *place = g_strconcat(open->next->data, "/", open->data, NULL);
    g_autofree char *value = g_strstrip(g_strndup(text, length));
    if (g_str_equal(place, "record/kind"))
        replace(&reader->kind, g_strdup(value));
    else if (g_str_equal(place, "what/text"))
        replace(&reader->text, g_strdup(value));
    else if (g_str_equal(place, "what/type") && reader->text)
        replace(&reader->text, g_strdup_printf("%s (%s)", reader->text, value));
    else if (g_str_equal(place, "where/path") || g_str_equal(place, "frame/path"))
        replace(&reader->path, g_strdup(value));
    else if (g_str_equal(open->data, "line") && reader->path) {
        json_array_append_new(reader->sites, json_pack("{so si}", "file", json_text(reader->path), "line",
                                                       (int)strtol(value, NULL, 10)));
        replace(&reader->path, NULL);
    }
}

static json_t *parse_notes(const char *tool, const char *xml)
{
    static const GMarkupParser parser = {.end_element = on_end, .text = on_text};
    Reader reader = {.tool = tool, .notes = json_array(), .sites = json_array()};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    bool whole = g_markup_parse_context_parse(context, xml, -1, NULL) &&
                 g_markup_parse_context_end_parse(context, NULL);
    clear_record(&reader);
    json_decref(reader.sites);
    if (!whole || !reader.opened)
        g_clear_pointer(&reader.notes, json_decref);
    return reader.notes;
}

void sanitizer_read(SanitizerRun *run, const char *xml, const char *log, bool target_ended_well)
{
    // Its exit status says nothing, and it prints a summary of no errors even where it checked nothing.
    run->refusal = text_match(
        "^=+ (?:Internal Sanitizer )?(?:Error|Fatal|Warning): ((?:Device not supported|Failed to|Unable to|"
        "Could(?:n't| not)|Target application (?:terminated before|doesn't exist)|No attachable|The "
        "Sanitizer|"
        "Sanitizer does not|GPU debugging)[^.\n]*)",
        log, 1);
    json_auto_t *notes = run->refusal ? NULL : parse_notes(run->tool, xml);
    if (run->refusal)
        return;
    if (!notes || !strstr(log, " SUMMARY: "))
        run->refusal = g_strdup("it left no report");
    else if (json_array_size(notes) == 0 && !target_ended_well)
        run->refusal = g_strdup("the program did not end well under it");
    else
        run->notes = json_incref(notes);
}

static char *read_or_empty(const char *path)
{
    char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)
               ? text
               : g_strdup("");
}

static bool run_in(Job *job, SanitizerRun *run, const char *folder, GError **error)
{
    const char *sanitizer = job->judge->toolchain->sanitizer;
    g_autofree char *xml_path = g_build_filename(folder, "report.xml", NULL);
    g_autofree char *log_path = g_build_filename(folder, "log", NULL);
    g_autoptr(Words) argv = words_new();
    words_add(argv, sanitizer, "--tool", run->tool, "--xml", "--save", xml_path, "--log-file", log_path,
              "--show-backtrace", "device", NULL);
    words_extend(argv, run->target->argv);
    g_autoptr(Words) environment = words_new();
    words_extend(environment, run->target->environment);
    words_printf(environment, "TMPDIR=%s", folder);
    g_autofree char *real = realpath(sanitizer, NULL);
    g_autofree char *home = g_path_get_dirname(real ? real : sanitizer);
    g_autoptr(Words) reads = words_new();
    words_extend(reads, run->target->access.reads);
    words_add(reads, home, sanitizer, NULL);

    Process process = *run->target;
    process.argv = words_list(argv);
    process.environment = words_list(environment);
    process.access =
        (SandboxAccess){words_list(reads), (const char *[]){folder, NULL}, .spawns = TRUE, .gpu = TRUE};
    process.cpu_seconds *= SLOWDOWN;
    process.wall_seconds *= SLOWDOWN;
    g_auto(Finished) finished = {0};
    if (!job_run(job, &process, &finished, error))
        return false;
    if (finished.ending != ENDED_EXIT && finished.ending != ENDED_SIGNAL)
        return judge_fail(error, JUDGE_TROUBLE, "it passed its limits");
    g_autofree char *xml = read_or_empty(xml_path);
    g_autofree char *log = read_or_empty(log_path);
    sanitizer_read(run, xml, log, finished_well(&finished));
    return true;
}

bool sanitizer_run(Job *job, void *data, GError **error)
{
    SanitizerRun *run = data;
    g_autoptr(GError) failure = NULL;
    const char *folder = job_folder(job, &failure);
    if (!folder || !run_in(job, run, folder, &failure))
        run->refusal = g_strdup(failure->message);
    return !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

void sanitizer_run_clear(SanitizerRun *run)
{
    json_decref(run->notes);
    g_free(run->refusal);
}
