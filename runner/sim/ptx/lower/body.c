// The grammar of a function's body.
#include "sim/ptx/lower/decoder.h"

#include <stdlib.h>

enum { MAX_SCOPE_DEPTH = 256, MAX_SPELLING = 80 };

// branch targets = ".branchtargets" name ("," name)*
static bool parse_branch_targets(Decoder *d, CodeLabel *label)
{
    LIST(LabelUse) targets = {0};
    TextSpan name;
    while ((targets.count == 0 || lexer_accept(&d->lexer, ',')) && lexer_name(&d->lexer, &name))
        *LIST_ADD(targets) = use_label(d, name);
    label->targets = arena_copy(&d->draft.scratch, targets.items, targets.count * sizeof *targets.items);
    label->target_count = (uint32_t)targets.count;
    free(targets.items);
    return !d->lexer.problem && lexer_expect(&d->lexer, ';');
}

// labelled = name ":" (branch targets ";" | (".callprototype" | ".calltargets") ... ";")?
static bool parse_labelled(Decoder *d, TextSpan name)
{
    Lexer *lexer = &d->lexer;
    CodeLabel *label = define_label(d, name);
    if (lexer_accept_dotted(lexer, "branchtargets"))
        return parse_branch_targets(d, label);
    if (lexer_accept_dotted(lexer, "callprototype") || lexer_accept_dotted(lexer, "calltargets"))
        return lexer_skim_statement(lexer);
    return true;
}

// guard = "@" "!"? register
static bool parse_guard(Decoder *d)
{
    Argument predicate;
    if (!parse_argument(d, &predicate))
        return false;
    if (predicate.kind != ARGUMENT_REGISTER)
        return lexer_fail(&d->lexer, "expected a predicate");
    d->guard = predicate.operand;
    d->guard_negated = predicate.is_negated;
    return true;
}

// statement = location | ".pragma" ... ";" | declaration ";" | labelled | guard? instruction ";"
static bool parse_statement(Decoder *d, const char **start)
{
    Lexer *lexer = &d->lexer;
    if (lexer_accept(lexer, ';'))
        return true;
    if (lexer_accept_dotted(lexer, "loc"))
        return parse_location(d);
    if (lexer_accept_dotted(lexer, "pragma"))
        return lexer_skim_statement(lexer);
    *start = lexer->text.start;
    if (lexer->kind == TOKEN_DOTTED)
        return parse_body_declaration(d) && !d->refusal && lexer_expect(lexer, ';');
    TextSpan name;
    if ((lexer_accept(lexer, '@') && !parse_guard(d)) || !lexer_name(lexer, &name))
        return false;
    *start = name.start;
    if (lexer_accept(lexer, ':'))
        return parse_labelled(d, name);
    decode_instruction(d, name);
    return !d->refusal && !lexer->problem && lexer_expect(lexer, ';');
}

static const char *describe_refusal(Decoder *d, const char *start)
{
    int length = 0;
    while (start + length < d->lexer.end && length < MAX_SPELLING && start[length] > ' ' &&
           start[length] != ';')
        length++;
    TextSpan token = d->lexer.problem_at;
    char *text =
        d->refusal ? sim_format("%.*s (%s)", length, start, d->refusal)
                   : sim_format("%.*s (%s at `%.*s`)", length, start, d->lexer.problem,
                                token.length < MAX_SPELLING ? (int)token.length : MAX_SPELLING, token.start);
    const char *spelling = arena_string(d->arena, text_of(text));
    free(text);
    return spelling;
}

// What cannot be read matters only if it is reached, so it is replaced and reading goes on.
static void decode_statement(Decoder *d)
{
    size_t first = d->draft.code.count;
    const char *start = d->lexer.text.start;
    if (!parse_statement(d, &start)) {
        d->draft.code.count = first;
        const char *spelling = describe_refusal(d, start);
        emit(d, OP_UNSUPPORTED)->spelling = spelling;
        lexer_skim_statement(&d->lexer);
    }
    d->refusal = d->lexer.problem = NULL;
    d->guard = NO_OPERAND;
    d->guard_negated = false;
}

static bool resolve_table(Decoder *d, Instruction *in, const CodeLabel *list)
{
    uint32_t *targets = ARENA_ARRAY(d->arena, uint32_t, list->target_count);
    for (uint32_t i = 0; i < list->target_count; i++) {
        const CodeLabel *label = find_label(d, list->targets[i]);
        if (!label)
            return false;
        targets[i] = label->position;
    }
    BranchTable table = {list->target_count, targets};
    in->table = arena_copy(d->arena, &table, sizeof table);
    return true;
}

static void resolve_branch(Decoder *d, Instruction *in)
{
    const CodeLabel *label = find_label(d, d->label_uses.items[in->target]);
    in->target = label ? label->position : 0;
    if (label && (in->op == OP_BRANCH || resolve_table(d, in, label)))
        return;
    in->op = OP_UNSUPPORTED;
    in->spelling = "bra (no such label)";
}

// body = (statement | "{" body "}")*
void parse_body(Decoder *d)
{
    Lexer *lexer = &d->lexer;
    for (unsigned depth = 0; lexer->kind != TOKEN_END;) {
        if (depth < MAX_SCOPE_DEPTH && lexer_accept(lexer, '{')) {
            open_scope(d);
            depth++;
        } else if (depth > 0 && lexer_accept(lexer, '}')) {
            close_scope(d);
            depth--;
        } else {
            decode_statement(d);
        }
    }
    emit(d, OP_RETURN);
    for (size_t i = 0; i < d->draft.code.count; i++)
        if (d->draft.code.items[i].op == OP_BRANCH || d->draft.code.items[i].op == OP_BRANCH_TABLE)
            resolve_branch(d, &d->draft.code.items[i]);
}
