#include "cli/command.h"

#include "book/error.h"
#include "book/paths.h"
#include "finding/cause.h"
#include "report/markdown.h"

static ExitStatus list_kinds(void)
{
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        printf("%-19s %s\n", kind_name(kind), kind_summary(kind));
    return STATUS_PASS;
}

// NULL if this copy of Warpbook lacks it.
static char *cause_page(CauseId cause)
{
    static const char *const areas[] = {"race", "device", "matrix", "host", "judge"};
    char *page = NULL;
    for (size_t i = 0; !page && i < G_N_ELEMENTS(areas); i++) {
        g_autofree char *path =
            g_strdup_printf("%s/content/causes/%s/%s.md", paths_share(), areas[i], cause_name(cause));
        g_file_get_contents(path, &page, NULL, NULL);
    }
    return page;
}

// A page begins with "# " and its title.
static ExitStatus list_causes(void)
{
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++) {
        g_autofree char *page = cause_page(cause);
        const char *title = page ? page + strspn(page, "# ") : "";
        printf("%-31s %.*s\n", cause_name(cause), (int)strcspn(title, "\n"), title);
    }
    return STATUS_PASS;
}

static ExitStatus unknown_name(const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        g_ptr_array_add(names, (char *)kind_name(kind));
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        g_ptr_array_add(names, (char *)cause_name(cause));
    g_ptr_array_add(names, NULL);
    const char *closest = closest_name(name, (const char *const *)names->pdata);
    if (closest)
        return cli_error("there is no kind or cause '%s'; did you mean '%s'?", name, closest);
    return cli_error(
        "there is no kind or cause '%s'; `warpbook explain` and `warpbook explain causes` list them", name);
}

// Frees the page.
static ExitStatus show(char *page, const char *name)
{
    if (!page)
        return cli_error("cannot read the page on %s; this copy of Warpbook is incomplete", name);
    g_autoptr(Text) text = text_new_for(stdout);
    markdown_render(text, page);
    text_print(text, stdout);
    g_free(page);
    return STATUS_PASS;
}

static ExitStatus run(Invocation *invocation)
{
    const char *name = invocation->operands[0];
    FindingKind kind = 0;
    if (!name)
        return list_kinds();
    if (g_str_equal(name, "causes"))
        return list_causes();
    if (kind_from_name(name, &kind)) {
        const Book *book = cli_book(invocation);
        return book ? show(book_explanation(book, kind), name) : STATUS_ERROR;
    }
    CauseId cause = cause_from_name(name);
    return cause == CAUSE_NONE ? unknown_name(name) : show(cause_page(cause), name);
}

const Command command_explain = {
    .summary = "explain a kind of finding, or a cause",
    .usage = "[KIND | CAUSE | causes]",
    .examples = {{"warpbook explain shared-race", "what it means, and how such faults come about"},
                 {"warpbook explain missing-barrier",
                  "one cause, and how to fix it; `causes` lists them all"},
                 {"warpbook explain", "all the kinds"}},
    .operand = OPERAND_KIND,
    .max_operands = 1,
    .run = run,
};
