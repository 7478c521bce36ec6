// The user's own lines, with a finding's labels under them.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// The style of a finding's site or party, the same in every picture.
Style snippet_style(size_t index);

// The first two sites are the sides of the fault. Any others are its circumstances, such as launches.
typedef enum { SITES_ALL, SITES_SIDES, SITES_CIRCUMSTANCES } SiteChoice;

// Adds those sites, each with `context` lines around it.
void snippet_render(Text *text, const Verdict *verdict, const Finding *finding, SiteChoice choice,
                    int context);
int snippet_gutter(const Finding *finding, int context);

// Adds "12 │ code" for each site, one row apiece.
void snippet_render_brief(Text *text, const Verdict *verdict, const Finding *finding);

// Adds the statement on that line, highlighted and cut to `count` columns.
void snippet_add_statement(Text *text, const Verdict *verdict, const char *file, int line, int count);
