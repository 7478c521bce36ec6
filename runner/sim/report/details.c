// Fills in the parts of a finding from the simulator's sites and allocations.
#include "sim/report/findings.h"

#include <string.h>

FindingSite *finding_site(Finding *finding, SiteId site)
{
    json_auto_t *json = site_json(site, NULL);
    if (!json)
        return NULL;
    FindingSite *result = finding_allocate(finding, sizeof *result);
    schema_read(site_schema, json, result, finding);
    return result;
}

void finding_label(Finding *finding, SiteId site, const char *format, ...)
{
    FindingSite *labelled = finding_site(finding, site);
    if (!labelled)
        return;
    va_list arguments;
    va_start(arguments, format);
    labelled->label = finding_vtext(finding, format, arguments);
    va_end(arguments);
    *FINDING_APPEND(finding, finding->sites, finding->site_count) = *labelled;
}

void finding_set_object(Finding *finding, const Allocation *allocation, int64_t offset, size_t size)
{
    json_auto_t *json = memory_object_json(allocation, offset, size);
    schema_read(object_schema, json, FINDING_NEW(finding, finding->object), finding);
    finding->subject = memory_subject(allocation);
}

unsigned map_width(const uint32_t size[3])
{
    bool has_rows = size[1] * size[2] > 1 && size[0] >= 4 && size[0] <= 64;
    return has_rows ? size[0] : WARP_SIZE;
}

void finding_set_map(Finding *finding, const char *title, unsigned width, const char *cells)
{
    *FINDING_NEW(finding, finding->map) = (FindingMap){
        .title = finding_text(finding, "%s", title),
        .width = (int)width,
        .cells = finding_text(finding, "%s", cells),
    };
}

void finding_explain_mark(Finding *finding, char mark, const char *label, SiteId site)
{
    FindingMap *map = finding->map;
    const SourceLine *line = site_user_line(site);
    if (strchr(map->cells, mark))
        *FINDING_APPEND(finding, map->legend, map->legend_count) =
            (MapLegend){mark, finding_text(finding, "%s", label), line ? (int)line->line : 0};
}
