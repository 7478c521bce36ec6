#include "judge/gpu/sanitizer.h"

#include "judge/build/toolchain.h"

enum { MAX_NOTES = 20, SLOWDOWN = 4 };

const char *const sanitizer_tools[SANITIZER_TOOLS] = {"memcheck", "racecheck", "synccheck", "initcheck"};

// <record> holds <kind>, <what> with a <text>, and a <where> with a <path> and a <line> for each place;
// then perhaps the callers, each a <frame>.
typedef struct {
    const char *tool;
    FindingList *notes;
    bool opened;
    char *kind, *text, *path;
    Finding *note; // for the record that is being read
} SanitizerReader;

static FindingKind kind_of(const SanitizerReader *reader)
{
    if (g_strcmp0(reader->kind, "Api") == 0)
        return KIND_API_ERROR;
    if (g_str_equal(reader->tool, "racecheck"))
        return KIND_SHARED_RACE;
    if (g_str_equal(reader->tool, "initcheck"))
        return KIND_UNINITIALIZED_READ;
    if (g_str_equal(reader->tool, "synccheck"))
        return strstr(reader->text, "Divergent thread(s) in block") ? KIND_DIVERGENT_BARRIER : KIND_WARP_MASK;
    return strstr(reader->text, "after-free") || strstr(reader->text, "after free") ? KIND_USE_AFTER_FREE
                                                                                    : KIND_OUT_OF_BOUNDS;
}

static void reset_record(SanitizerReader *reader)
{
    g_clear_pointer(&reader->kind, g_free);
    g_clear_pointer(&reader->text, g_free);
    g_clear_pointer(&reader->path, g_free);
    finding_free(reader->note);
    reader->note = finding_create(KIND_OUT_OF_BOUNDS, SEVERITY_NOTE);
    reader->note->found_by = FOUND_BY_SANITIZER;
    reader->note->review = true;
}

static void end_record(SanitizerReader *reader)
{
    if (!reader->text)
        reader->text = g_strdup("a fault");
    Finding *note = reader->note;
    note->kind = kind_of(reader);
    finding_set_message(note, "compute-sanitizer's %s reports: %s%s", reader->tool, reader->text,
                        g_str_has_suffix(reader->text, ".") ? "" : ".");
    if (reader->notes->count < MAX_NOTES && !finding_list_twin(reader->notes, note))
        finding_list_add(reader->notes, g_steal_pointer(&reader->note));
    reset_record(reader);
}

static void on_end(GMarkupParseContext *context, const char *name, void *data, GError **error)
{
    (void)context, (void)error;
    SanitizerReader *reader = data;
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
    SanitizerReader *reader = data;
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
        finding_cite(reader->note, reader->path, (int)strtol(value, NULL, 10), 0);
        replace(&reader->path, NULL);
    }
}

static bool parse_notes(const char *tool, const char *xml, FindingList *notes)
{
    static const GMarkupParser parser = {.end_element = on_end, .text = on_text};
    SanitizerReader reader = {.tool = tool, .notes = notes};
    reset_record(&reader);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    bool whole = g_markup_parse_context_parse(context, xml, -1, NULL) &&
                 g_markup_parse_context_end_parse(context, NULL);
    reset_record(&reader);
    finding_free(reader.note);
    return whole && reader.opened;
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
    if (run->refusal)
        return;
    if (!parse_notes(run->tool, xml, &run->notes) || !strstr(log, " SUMMARY: "))
        run->refusal = g_strdup("it left no report");
    else if (run->notes.count == 0 && !target_ended_well)
        run->refusal = g_strdup("the program did not end well under it");
    if (run->refusal)
        finding_list_clear(&run->notes);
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
    if (!supervisor_run(&job->supervisor, &process, &finished, error))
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
    finding_list_clear(&run->notes);
    g_free(run->refusal);
}
