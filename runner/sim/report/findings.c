// The findings of this run.
#include "sim/report/findings.h"

#include "finding/list.h"

#include <string.h>

static FindingList findings;
static Table by_sites; // spares a repeat the search by lines
static Finding *blamed, *last_repeated;

static FindingSite anchor_at(SiteId site)
{
    const SourceLine *line = site_user_line(site);
    return line ? (FindingSite){.file = line->file, .line = (int)line->line} : (FindingSite){0};
}

Finding *(finding_open)(FindingKind kind, Severity severity, SiteId first, SiteId second)
{
    void **known = table_slot(&by_sites, (uint64_t)kind << 1 | severity, (uint64_t)first << 32 | second);
    FindingSite anchors[2] = {0};
    if (!*known) {
        anchors[0] = anchor_at(first);
        anchors[1] = anchor_at(second);
        *known =
            finding_list_twin(&findings, &(Finding){.kind = kind, .severity = severity, .anchors = anchors});
    }
    if (*known) {
        last_repeated = *known;
        last_repeated->count++;
        return NULL;
    }
    Finding *finding = *known = finding_list_add(&findings, finding_create(kind, severity));
    finding->anchors = memcpy(finding_allocate(finding, sizeof anchors), anchors, sizeof anchors);
    if (blamed && finding_is_fault(finding))
        finding_fold(finding, blamed);
    return finding;
}

Finding *finding_last_repeated(void)
{
    return last_repeated;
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
    return finding_list_has_error(&findings, ALL_KINDS);
}

void finding_fold(Finding *finding, Finding *root)
{
    finding_list_fold(&findings, finding, root);
}

json_t *findings_json(void)
{
    finding_list_fold_run(&findings);
    finding_list_sort(&findings);
    return finding_list_to_json(&findings);
}

FindingKind old_kind(const char *name)
{
    FindingKind kind = 0;
    kind_from_name(name, &kind);
    return kind;
}

Budget old_budget(const char *name)
{
    Budget budget = BUDGET_COUNT - 1;
    while (budget && strcmp(name, budget_names[budget]) != 0)
        budget--;
    return budget;
}
