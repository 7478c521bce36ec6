// Fills in the parts of a finding from the simulator's sites and allocations.
#include "sim/report/findings.h"

#include <string.h>

enum { LONGEST_PATH_SHOWN = 16 };

static bool is_users(const SourceLine *line)
{
    return line && line->line && settings_owner(line->file) == OWNER_USER;
}

static FindingSite site_at(const SourceLine *line)
{
    return (FindingSite){
        .file = line->file, .line = (int)line->line, .column = (int)line->column, .function = line->function};
}

FindingSite *finding_site(Finding *finding, SiteId site)
{
    const SourceLine *innermost = site_user_line(site);
    if (!innermost)
        return NULL;
    FindingSite *result = finding_allocate(finding, sizeof *result);
    *result = site_at(innermost);
    for (; site && result->path_length < LONGEST_PATH_SHOWN; site = site_caller(site))
        for (const SourceLine *line = site_line(site); line; line = line->inlined_at)
            if (is_users(line))
                *FINDING_APPEND(finding, result->path, result->path_length) = site_at(line);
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
    char element[200];
    memory_spell_element(allocation, offset, size, element, sizeof element);
    const char *name = memory_name(allocation, offset);
    FindingObject *object = FINDING_NEW(finding, finding->object);
    *object = (FindingObject){
        .name = name ? finding_text(finding, "%s", name) : NULL,
        .element = finding_text(finding, "%s", element),
        .space = memory_space_name(allocation),
        .offset = offset,
        .size = (int64_t)size,
    };
    const SourceLine *declared = allocation->variable ? allocation->variable->where : NULL;
    if (is_users(declared))
        *FINDING_NEW(finding, object->allocated) = site_at(declared);
    else
        object->allocated = finding_site(finding, allocation->allocated_at);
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
