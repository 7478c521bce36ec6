#include "sim/ptx/lower/lower_matrix_statement.h"

void require_form(MatrixStatement *st, bool is_known)
{
    if (!is_known)
        refuse(st->d, "a form of the tensor cores' instructions");
}

// fragment = "{" argument ("," argument)* "}"
static bool parse_fragment(Decoder *d, Argument *fragment)
{
    Argument items[MAX_FRAGMENT_REGISTERS];
    unsigned count = 0;
    do {
        if (count == MAX_FRAGMENT_REGISTERS)
            return lexer_fail(&d->lexer, "the vector is too long");
        if (!parse_argument(d, &items[count++]))
            return false;
    } while (lexer_accept(&d->lexer, ','));
    *fragment = (Argument){.kind = ARGUMENT_VECTOR,
                           .items = arena_copy(&d->draft.scratch, items, count * sizeof *items),
                           .count = count};
    return lexer_expect(&d->lexer, '}');
}

// statement = modifier* ((fragment | argument) ("," (fragment | argument))*)?
bool parse_matrix_statement(MatrixStatement *st)
{
    Lexer *lexer = &st->d->lexer;
    for (; lexer->kind == TOKEN_DOTTED && st->word_count < MAX_MATRIX_WORDS; lexer_advance(lexer))
        st->words[st->word_count++] = lexer->text;
    if (lexer->kind == ';')
        return true;
    do {
        Argument *argument = &st->arguments[st->argument_count++];
        if (!(lexer_accept(lexer, '{') ? parse_fragment : parse_argument)(st->d, argument))
            return false;
    } while (st->argument_count < MAX_MATRIX_ARGUMENTS && lexer_accept(lexer, ','));
    return true;
}

static void remove_word(MatrixStatement *st, unsigned index)
{
    memmove(st->words + index, st->words + index + 1, (--st->word_count - index) * sizeof *st->words);
}

int take_word_among(MatrixStatement *st, const char *const *words, size_t count)
{
    for (unsigned i = 0; i < st->word_count; i++)
        for (size_t choice = 0; choice < count; choice++)
            if (text_is(st->words[i], words[choice])) {
                remove_word(st, i);
                return (int)choice;
            }
    return -1;
}

bool take_word(MatrixStatement *st, const char *word)
{
    return take_word_among(st, &word, 1) == 0;
}

bool take_element_type(MatrixStatement *st, ElementType *type)
{
    static const char *const names[ELEMENT_COUNT] = {"f16", "bf16", "tf32", "e4m3", "e5m2",
                                                     "f32", "f64",  "s8",   "u8",   "s32"};
    int choice = take_word_among(st, names, ELEMENT_COUNT);
    if (choice >= 0)
        *type = (ElementType)choice;
    return choice >= 0;
}

// Takes a letter and the number after it from the front of the text; 0 if they are not there.
static unsigned take_dimension(TextSpan *text, char letter)
{
    enum { MAX_DIGITS = 3 };
    if (!text->length || text->start[0] != letter)
        return 0;
    unsigned value = 0, at = 1;
    for (; at < text->length && at <= MAX_DIGITS && text->start[at] >= '0' && text->start[at] <= '9'; at++)
        value = value * 10 + (unsigned)(text->start[at] - '0');
    *text = (TextSpan){text->start + at, text->length - at};
    return value;
}

// shape = "m" number "n" number ("k" number)?
void take_shape(MatrixStatement *st, MatrixForm *form)
{
    for (unsigned i = 0; i < st->word_count; i++) {
        TextSpan text = st->words[i];
        form->m = take_dimension(&text, 'm');
        form->n = take_dimension(&text, 'n');
        form->k = take_dimension(&text, 'k');
        if (form->m && form->n && !text.length) {
            remove_word(st, i);
            return;
        }
    }
    require_form(st, false);
}

const Argument *take_argument(MatrixStatement *st)
{
    static const Argument missing = {.kind = ARGUMENT_NUMBER, .number.kind = TOKEN_INTEGER};
    require_form(st, st->arguments_taken < st->argument_count);
    return st->arguments_taken < st->argument_count ? &st->arguments[st->arguments_taken++] : &missing;
}

Operand take_source(MatrixStatement *st, ValueType type)
{
    const Argument *argument = take_argument(st);
    require_form(st, !argument->in_brackets);
    return source_of(st->d, argument, type);
}

int64_t take_integer(MatrixStatement *st)
{
    const Argument *argument = take_argument(st);
    require_form(st, argument->kind == ARGUMENT_NUMBER && argument->number.kind == TOKEN_INTEGER);
    return (int64_t)argument->number.bits;
}
