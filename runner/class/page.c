// The class on one self-contained page. The tables are plain HTML; a script opens single results.
#include "class/outputs.h"

#include "book/files.h"
#include "book/paths.h"
#include "class/page_data.h"
#include "finding/kind.h"

enum { FAULTS_SHOWN = 4, SHA256_BYTES = 32 };

// Every string that is formatted in is escaped.
G_GNUC_PRINTF(2, 3) static void put(GString *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, markup);
}

static char *read_asset(const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(paths_share(), "classroom", name, NULL);
    return files_read_text(path, error);
}

// The policy lets this one script run and nothing be fetched, whatever a submission holds.
static void put_head(GString *page, const char *title, const char *style, const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script, -1);
    guint8 digest[SHA256_BYTES];
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    g_autofree char *hash = g_base64_encode(digest, sizeof digest);
    g_autofree char *colours = text_html_css();
    put(page,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n<title>%s</title>\n",
        hash, title);
    g_string_append_printf(page, "<style>\n%s%s</style></head><body>\n", style, colours);
}

static void put_figures(GString *page, const Gradebook *gradebook)
{
    double sum = 0;
    guint complete = 0;
    for (guint i = 0; i < gradebook->students->len; i++) {
        double total = 0;
        if (student_total(gradebook, gradebook_student(gradebook, i), &total)) {
            sum += total;
            complete++;
        }
    }
    put(page, "<header><h1>%s</h1>\n<dl><div><dt>Students</dt><dd>%u</dd></div>", gradebook->title,
        gradebook->students->len);
    if (complete > 0)
        put(page, "<div><dt>Mean</dt><dd>%.1f <small>of %s</small></dd></div>", sum / complete,
            points_of(gradebook_possible(gradebook)).text);
    put(page,
        "<div><dt>To review</dt><dd>%zu</dd></div><div><dt>Not graded</dt><dd>%zu</dd></div>"
        "<div><dt>Seed</dt><dd>%u</dd></div></dl>\n",
        gradebook_count_reviews(gradebook), gradebook_count(gradebook, MARK_UNGRADED), gradebook->seeds.open);
    if (gradebook->shard.count > 1)
        put(page, "<p class=\"warning\">This is shard %d of %d, not the whole class.</p>\n",
            gradebook->shard.index, gradebook->shard.count);
    for (guint i = 0; i < gradebook->ignored->len; i++)
        put(page, "<p class=\"warning\">Ignored, as it is not a submission: %s</p>\n",
            (char *)gradebook->ignored->pdata[i]);
    put(page, "</header>\n");
}

// The kinds of a mark's root errors.
static KindSet faults_of(const Mark *mark)
{
    json_t *summary = mark->summary ? json_loads(mark->summary, 0, NULL) : NULL;
    const json_t *findings = json_object_get(summary, "findings");
    KindSet kinds = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        Finding *finding = finding_from_json(json_array_get(findings, i));
        if (!finding)
            continue;
        if (finding->severity == SEVERITY_ERROR && finding->consequence_of == NO_ROOT)
            kinds |= KIND_BIT(finding->kind);
        finding_free(finding);
    }
    json_decref(summary);
    return kinds;
}

static void put_commonest(GString *page, guint faults[KIND_COUNT])
{
    put(page, "<ol>");
    for (int shown = 0; shown < FAULTS_SHOWN; shown++) {
        FindingKind commonest = 0;
        for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
            commonest = faults[kind] > faults[commonest] ? kind : commonest;
        if (faults[commonest] == 0)
            break;
        put(page, "<li><button data-kind=\"%s\" title=\"%s\"><span>%s</span><b>%u</b></button></li>",
            kind_name(commonest), kind_summary(commonest), kind_name(commonest), faults[commonest]);
        faults[commonest] = 0;
    }
    put(page, "</ol>");
}

static void put_exercise(GString *page, const Gradebook *gradebook, size_t exercise)
{
    guint statuses[MARK_STATUSES] = {0};
    guint faults[KIND_COUNT] = {0};
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Mark *mark = &gradebook_student(gradebook, i)->marks[exercise];
        statuses[mark->status]++;
        KindSet kinds = faults_of(mark);
        for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
            faults[kind] += (kinds & KIND_BIT(kind)) != 0;
    }
    put(page, "<article data-exercise=\"%zu\"><h3>%s</h3><p>%s</p><div class=\"bar\">", exercise,
        gradebook->exercises[exercise].id, gradebook->exercises[exercise].title);
    for (int i = 1; i <= MARK_STATUSES; i++) {
        MarkStatus status = i % MARK_STATUSES;
        if (statuses[status] > 0)
            put(page, "<i class=\"%s\" style=\"flex:%u\" title=\"%u %s\"></i>", mark_status_names[status],
                statuses[status], statuses[status], mark_status_names[status]);
    }
    put(page, "</div><p class=\"rate\"><b>%u</b> of %u passed</p>", statuses[MARK_PASS],
        gradebook->students->len);
    put_commonest(page, faults);
    put(page, "</article>\n");
}

static void put_cell(GString *page, const Mark *mark, guint student, size_t exercise)
{
    put(page, "<td class=\"%s%s\" data-kinds=\"", mark_status_names[mark->status],
        mark->review ? " review" : "");
    KindSet kinds = faults_of(mark);
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds & KIND_BIT(kind))
            put(page, "%s ", kind_name(kind));
    put(page, "\"><a href=\"#%u.%zu\" title=\"%s\">%s</a></td>", student, exercise,
        mark_status_names[mark->status], mark->status == MARK_UNGRADED ? "?" : points_of(mark->points).text);
}

static void put_row(GString *page, const Gradebook *gradebook, guint index)
{
    const Student *student = gradebook_student(gradebook, index);
    g_autofree char *name = text_visible(student->name);
    put(page, "<tr><th scope=\"row\"><bdi>%s</bdi>", name);
    if (student->late)
        put(page, " <small>late</small>");
    put(page, "</th>");
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        put_cell(page, &student->marks[i], index, i);
    double total = 0;
    bool complete = student_total(gradebook, student, &total);
    put(page, "<td class=\"total\">%s</td></tr>\n", complete ? points_of(total).text : "?");
}

static void put_matrix(GString *page, const Gradebook *gradebook)
{
    put(page,
        "<section id=\"marks\"><h2>Marks</h2><div class=\"tools\">"
        "<input id=\"search\" type=\"search\" placeholder=\"Find a student\" aria-label=\"Find a student\">"
        "<label><input id=\"flagged\" type=\"checkbox\"> Only those to review</label>"
        "<button id=\"fault\" hidden></button><ul class=\"legend\"><li class=\"pass\">pass</li>"
        "<li class=\"partial\">part marks</li><li class=\"fail\">fail</li><li "
        "class=\"missing\">missing</li>"
        "<li class=\"refused\">refused</li><li class=\"ungraded\">not graded</li><li "
        "class=\"review\">review</li>"
        "</ul></div>\n");
    put(page,
        "<div class=\"matrix\"><table style=\"--column:%zu%%\"><thead><tr><th><button>Student</button></th>",
        80 / (gradebook->exercise_count + 1));
    for (const GradedExercise *exercise = gradebook->exercises;
         exercise < gradebook->exercises + gradebook->exercise_count; exercise++)
        put(page, "<th><button title=\"%s\"><span>%s</span><small>of %s</small></button></th>",
            exercise->title, exercise->id, points_of(exercise->points).text);
    put(page, "<th><button>Total<small>of %s</small></button></th></tr></thead><tbody>\n",
        points_of(gradebook_possible(gradebook)).text);
    for (guint i = 0; i < gradebook->students->len; i++)
        put_row(page, gradebook, i);
    put(page,
        "</tbody></table></div><noscript><p>Sources and reports need JavaScript.</p></noscript></section>\n");
}

char *class_page_render(const MarksFolder *output, const Gradebook *gradebook, GError **error)
{
    g_autofree char *style = read_asset("page.css", error);
    g_autofree char *script = style ? read_asset("page.js", error) : NULL;
    if (!script)
        return NULL;
    GString *page = g_string_new(NULL);
    put_head(page, gradebook->title, style, script);
    put_figures(page, gradebook);
    put(page, "<main><section><h2>Commonest faults</h2><div class=\"exercises\">\n");
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        put_exercise(page, gradebook, i);
    put(page, "</div></section>\n");
    put_matrix(page, gradebook);
    g_autofree char *data = page_data(output, gradebook);
    g_string_append_printf(
        page,
        "</main><dialog aria-label=\"One result\"></dialog>\n"
        "<script id=\"data\" type=\"application/json\">%s</script>\n<script>%s</script></body></html>\n",
        data, script);
    return g_string_free(page, false);
}
