#include "class/page_data.h"

#include "class/outputs.h"
#include "report/report.h"
#include "report/source.h"

enum { MAX_LINES = 2000, MAX_COLUMNS = 400 };

// Students' files differ in a few lines, so each line of markup is stored once and known by its number.
typedef struct {
    GHashTable *numbers;
    json_t *lines;
} LinePool;

static void append_json(GString *out, json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    for (const char *at = text; *at; at++)
        if (*at == '<')
            g_string_append(out, "\\u003c");
        else
            g_string_append_c(out, *at);
}

static json_t *pooled(LinePool *pool, const Text *text)
{
    g_autoptr(Text) clipped = text_new_like(text, MAX_COLUMNS);
    for (int i = 0; i < MIN(text_height(text), MAX_LINES); i++) {
        text_add_clipped(clipped, text_line(text, i), MAX_COLUMNS);
        text_end_line(clipped);
    }
    if (text_height(text) > MAX_LINES)
        text_addf(clipped, STYLE_FAINT, "[%d more lines]\n", text_height(text) - MAX_LINES);
    g_autofree char *html = text_to_html(clipped);
    g_auto(GStrv) lines = g_strsplit(html, "\n", -1);
    json_t *numbers = json_array();
    for (char **line = lines; *line && line[1]; line++) {
        gpointer number = NULL;
        if (!g_hash_table_lookup_extended(pool->numbers, *line, NULL, &number)) {
            number = GSIZE_TO_POINTER(json_array_size(pool->lines));
            g_hash_table_insert(pool->numbers, g_strdup(*line), number);
            json_array_append_new(pool->lines, json_string(*line));
        }
        json_array_append_new(numbers, json_integer((json_int_t)GPOINTER_TO_SIZE(number)));
    }
    return numbers;
}

// [line, is an error, kind, what happened there] for each site of a root cause in that file.
static json_t *annotations(const Verdict *verdict, const char *file)
{
    json_t *list = json_array();
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        for (size_t j = 0; finding->consequence_of < 0 && j < finding->site_count; j++) {
            const FindingSite *site = &finding->sites[j];
            if (g_strcmp0(site->file, file) == 0)
                json_array_append_new(
                    list, json_pack("[i b s s]", site->line, finding->severity == SEVERITY_ERROR,
                                    kind_name(finding->kind), site->label ? site->label : finding->message));
        }
    }
    return list;
}

// The file of the first fault, or else the first one.
static const Source *shown_source(const Verdict *verdict)
{
    const Finding *first = verdict->findings.count ? verdict_finding(verdict, 0) : NULL;
    for (guint i = 0; first && first->site_count && i < verdict->sources->len; i++)
        if (g_str_equal(((const Source *)verdict->sources->pdata[i])->name, first->sites->file))
            return verdict->sources->pdata[i];
    return verdict->sources->len ? verdict->sources->pdata[0] : NULL;
}

static json_t *verdict_json(LinePool *pool, const Mark *mark, const Verdict *verdict)
{
    g_autoptr(Text) report = text_new(FEEDBACK_WIDTH, false);
    feedback_add_parts(report, mark, true);
    report_verdict(report, verdict);
    const Source *shown = shown_source(verdict);
    g_autoptr(Text) source = source_highlight(report, shown ? shown->text : "");
    return json_pack("{so so so ss?}", "source", pooled(pool, source), "report", pooled(pool, report),
                     "notes", annotations(verdict, shown ? shown->name : NULL), "hash", verdict->source_hash);
}

char *page_data(const MarksFolder *output, const Gradebook *gradebook)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LinePool pool = {numbers, json_array()};
    GString *out = g_string_new("{\"results\":[");
    for (size_t i = 0; i < gradebook->students->len * gradebook->exercise_count; i++) {
        const Mark *mark = &gradebook_student(gradebook, i / gradebook->exercise_count)
                                ->marks[i % gradebook->exercise_count];
        g_autoptr(Verdict) verdict = marks_folder_get_verdict(output->path, mark->record);
        g_autofree char *explanation = mark_explanation(mark);
        json_t *result = verdict ? verdict_json(&pool, mark, verdict) : json_object();
        json_object_update_new(result, json_pack("{ss ss?}", "why", explanation, "file", mark->file));
        g_string_append(out, i ? ",\n" : "\n");
        append_json(out, result);
    }
    g_string_append(out, "],\n\"lines\":");
    append_json(out, pool.lines);
    return g_string_free(g_string_append_c(out, '}'), false);
}
