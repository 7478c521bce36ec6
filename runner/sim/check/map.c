#include "sim/check/map.h"

#include <string.h>

json_t *map_new(const char *title, unsigned width, const char *cells)
{
    return json_pack("{s:s, s:i, s:s, s:[]}", "title", title, "width", width, "cells", cells, "legend");
}

void map_explain(json_t *map, char mark, const char *label, SiteId site)
{
    if (!strchr(json_string_value(json_object_get(map, "cells")), mark))
        return;
    const SourceLine *line = site_user_line(site);
    json_array_append_new(json_object_get(map, "legend"),
                          json_pack("{s:s#, s:s, s:o*}", "mark", &mark, 1, "label", label, "line",
                                    line ? json_integer(line->line) : NULL));
}
