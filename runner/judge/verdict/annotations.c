#include "judge/verdict/annotations.h"

#include "book/paths.h"

static char *full_message(const Finding *finding)
{
    return g_strconcat(finding->message, finding->cause ? " " : NULL, finding->cause, NULL);
}

// Consequences are notes, so that each bug counts once.
static const char *level_of(const Finding *finding)
{
    if (finding->severity == SEVERITY_NOTE || finding->consequence_of != NO_ROOT)
        return "note";
    return finding_is_fault(finding) ? "error" : "warning";
}

// Both formats need a place, so what has none goes to the start of the judged file.
static FindingSite main_site(const Verdict *verdict, const Finding *finding)
{
    if (finding && finding->site_count > 0)
        return finding->sites[0];
    const Source *judged = verdict->sources->len ? verdict->sources->pdata[0] : NULL;
    return (FindingSite){.file = judged ? judged->name : ".", .line = 1};
}

static const char *label_of(const FindingSite *site)
{
    return site->label ? site->label : "this line is involved too";
}

static void add_line(Words *lines, FindingSite site, const char *level, const char *text, const char *kind)
{
    g_autofree char *flat = g_strdelimit(g_strdup(text), "\n", ' ');
    g_autofree char *tag = kind ? g_strdup_printf(" [%s]", kind) : g_strdup("");
    words_printf(lines, "%s:%d:%d: %s: %s%s", site.file, MAX(site.line, 1), MAX(site.column, 1), level, flat,
                 tag);
}

Words *verdict_to_compiler_lines(const Verdict *verdict)
{
    Words *lines = words_new();
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        g_autofree char *message = full_message(finding);
        add_line(lines, main_site(verdict, finding), level_of(finding), message, kind_name(finding->kind));
        for (size_t s = 1; s < finding->site_count; s++)
            add_line(lines, finding->sites[s], "note", label_of(&finding->sites[s]), NULL);
    }
    if (verdict->problem)
        add_line(lines, main_site(verdict, NULL), "warning", verdict->problem,
                 outcome_name(OUTCOME_UNCHECKED));
    return lines;
}

static json_t *sarif_text(const char *text)
{
    return json_pack("{so}", "text", json_text(text));
}

static json_t *sarif_location(FindingSite site)
{
    g_autofree char *escaped = g_uri_escape_string(site.file, "/", FALSE);
    json_t *uri = json_sprintf("%s%s", g_path_is_absolute(site.file) ? "file://" : "", escaped);
    return json_pack("{s{s{so} s{si si}}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     "startLine", MAX(site.line, 1), "startColumn", MAX(site.column, 1));
}

static json_t *sarif_result(const Verdict *verdict, const Finding *finding)
{
    json_t *related = json_array();
    for (size_t s = 1; s < finding->site_count; s++) {
        json_t *location = sarif_location(finding->sites[s]);
        json_object_set_new(location, "id", json_integer((json_int_t)s));
        json_object_set_new(location, "message", sarif_text(label_of(&finding->sites[s])));
        json_array_append_new(related, location);
    }
    g_autofree char *message = full_message(finding);
    return json_pack("{ss ss so s[o] so s{ss*}}", "ruleId", kind_name(finding->kind), "level",
                     level_of(finding), "message", sarif_text(message), "locations",
                     sarif_location(main_site(verdict, finding)), "relatedLocations", related, "properties",
                     "cause_id", cause_name(finding->cause_id));
}

static json_t *sarif_tool(void)
{
    json_t *rules = json_array();
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        json_array_append_new(rules, json_pack("{ss so}", "id", kind_name(kind), "shortDescription",
                                               sarif_text(kind_summary(kind))));
    return json_pack("{s{ss ss so}}", "driver", "name", "Warpbook", "version", warpbook_version, "rules",
                     rules);
}

json_t *verdict_to_sarif(const Verdict *verdict)
{
    json_t *results = json_array(), *notifications = json_array();
    for (size_t i = 0; i < verdict->findings.count; i++)
        json_array_append_new(results, sarif_result(verdict, verdict_finding(verdict, i)));
    if (verdict->problem)
        json_array_append_new(
            notifications, json_pack("{ss so}", "level", "error", "message", sarif_text(verdict->problem)));
    json_t *invocation = json_pack("{sb so}", "executionSuccessful", verdict->outcome != OUTCOME_UNCHECKED,
                                   "toolExecutionNotifications", notifications);
    return json_pack(
        "{ss ss s[{so s[o] so}]}", "$schema",
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version", "2.1.0", "runs", "tool", sarif_tool(), "invocations", invocation, "results", results);
}
