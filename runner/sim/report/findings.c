#include "sim/report/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LIST(Finding *) findings;
static Table by_sites; // spares a repeat the search by lines
static Finding *blamed, *last_repeated;

json_t *text_json(const char *text)
{
    json_t *json = json_string(text);
    if (json)
        return json;
    char *ascii = sim_format("%s", text);
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    json = json_string(ascii);
    free(ascii);
    return json;
}

static bool same_line(const SourceLine *a, const SourceLine *b)
{
    return a == b || (a && b && a->line == b->line && !strcmp(a->file, b->file));
}

static bool has_lines(const Finding *finding, const SourceLine *a, const SourceLine *b)
{
    return (same_line(finding->lines[0], a) && same_line(finding->lines[1], b)) ||
           (same_line(finding->lines[0], b) && same_line(finding->lines[1], a));
}

static bool is_kind(const Finding *finding, const char *kind)
{
    return !strcmp(finding->kind, kind);
}

Finding *finding_open(const char *kind, Severity severity, SiteId first, SiteId second)
{
    uint64_t sites = (uint64_t)first << 33 | (uint64_t)second << 1 | severity;
    Finding *finding = table_get(&by_sites, (uintptr_t)kind, sites);
    const SourceLine *a = finding ? NULL : site_user_line(first),
                     *b = finding ? NULL : site_user_line(second);
    for (size_t i = 0; !finding && i < findings.count; i++) {
        Finding *other = findings.items[i];
        if (is_kind(other, kind) && other->severity == severity && has_lines(other, a, b))
            *table_slot(&by_sites, (uintptr_t)kind, sites) = finding = other;
    }
    if (finding) {
        finding->count++;
        last_repeated = finding;
        return NULL;
    }
    finding = sim_zeroed(sizeof *finding);
    *finding = (Finding){
        .json = json_pack("{s:s, s:s, s:s, s:[]}", "kind", kind, "severity",
                          severity == SEVERITY_ERROR ? "error" : "note", "message", "", "sites"),
        .count = 1,
        .lines = {a, b},
        .kind = kind,
        .severity = severity,
        .root = severity == SEVERITY_ERROR && strcmp(kind, "unsupported") != 0 ? blamed : NULL,
    };
    return *LIST_ADD(findings) = finding;
}

Finding *finding_last_repeated(void)
{
    return last_repeated;
}

void finding_say(Finding *finding, const char *key, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_object_set_new(finding->json, key, text_json(text));
}

void finding_label(Finding *finding, SiteId site, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(finding->json, "sites"), site_json(site, text));
}

void finding_set_hazard(Finding *finding)
{
    json_object_set_new(finding->json, "hazard", json_true());
}

void findings_blame(Finding *root)
{
    blamed = root;
}

size_t findings_count(void)
{
    return findings.count;
}

Finding *findings_at(size_t index)
{
    return findings.items[index];
}

bool findings_have_error(void)
{
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i]->severity == SEVERITY_ERROR)
            return true;
    return false;
}

bool finding_is_race(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && strstr(finding->kind, "-race");
}

static bool explains(const Finding *root, const Finding *finding, bool root_came_first)
{
    bool same_subject = finding->subject && root->subject == finding->subject;
    bool is_bad_access = is_kind(root, "use-after-free") || is_kind(root, "out-of-bounds");
    if (is_kind(root, "unsupported"))
        return false;
    if (is_kind(finding, "uninitialized-read"))
        return (same_subject && (finding_is_race(root) || is_bad_access)) ||
               (root_came_first && is_kind(root, "api-error"));
    if (is_kind(finding, "api-error"))
        return same_subject && is_bad_access;
    return root_came_first && (is_kind(finding, "limit") || is_kind(finding, "crash"));
}

static Finding *root_of(Finding *finding)
{
    while (finding->root)
        finding = finding->root;
    return finding;
}

void finding_fold(Finding *finding, Finding *root)
{
    if (finding->severity == SEVERITY_ERROR && root->severity == SEVERITY_ERROR && !finding->root &&
        root_of(root) != finding)
        finding->root = root;
}

static void fold_consequences(void)
{
    for (size_t i = 0; i < findings.count; i++)
        for (size_t j = 0; j < findings.count; j++)
            if (explains(findings.items[j], findings.items[i], j < i))
                finding_fold(findings.items[i], findings.items[j]);
}

static void append(json_t *list, const Finding *finding)
{
    json_object_set_new(finding->json, "count", json_integer((json_int_t)finding->count));
    json_array_append(list, finding->json);
}

json_t *findings_json(void)
{
    fold_consequences();
    json_t *list = json_array();
    LIST(Finding *) roots = {0};
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i]->severity == SEVERITY_ERROR && !findings.items[i]->root)
            append(list, *LIST_ADD(roots) = findings.items[i]);
    for (size_t r = 0; r < roots.count; r++)
        for (size_t i = 0; i < findings.count; i++)
            if (findings.items[i]->root && root_of(findings.items[i]) == roots.items[r]) {
                json_object_set_new(findings.items[i]->json, "consequence_of", json_integer((json_int_t)r));
                append(list, findings.items[i]);
            }
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i]->severity == SEVERITY_NOTE)
            append(list, findings.items[i]);
    free(roots.items);
    return list;
}
