#include "cli/command.h"

#include "book/error.h"
#include "report/markdown.h"

static ExitStatus list_kinds(void)
{
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        printf("%-19s %s\n", kind_name(kind), kind_summary(kind));
    return STATUS_PASS;
}

static ExitStatus unknown_kind(const char *name)
{
    const char *closest = closest_name(name, kind_names);
    if (closest)
        return cli_error("there is no kind '%s'; did you mean '%s'?", name, closest);
    return cli_error("there is no kind '%s'; `warpbook explain` lists them", name);
}

static ExitStatus run(Invocation *invocation)
{
    const char *name = invocation->operands[0];
    FindingKind kind = 0;
    if (!name)
        return list_kinds();
    if (!kind_from_name(name, &kind))
        return unknown_kind(name);
    const Book *book = cli_book(invocation);
    if (!book)
        return STATUS_ERROR;
    g_autofree char *explanation = book_explanation(book, kind);
    if (!explanation)
        return cli_error("cannot read content/findings/%s.md; this copy of Warpbook is incomplete", name);

    g_autoptr(Text) text = text_new_for(stdout);
    markdown_render(text, explanation);
    text_print(text, stdout);
    return STATUS_PASS;
}

const Command command_explain = {
    .summary = "explain a kind of finding",
    .usage = "[KIND]",
    .examples = {{"warpbook explain shared-race", "what it means, and how such faults come about"},
                 {"warpbook explain", "all the kinds"}},
    .operand = OPERAND_KIND,
    .max_operands = 1,
    .run = run,
};
