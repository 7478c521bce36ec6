// Assembles the debug sections' data directives into bytes.
#include "sim/ptx/read/debug.h"

#include <stdlib.h>

static void append(Section *section, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        uint8_t *byte =
            section->count < section->room ? &section->items[section->count++] : LIST_ADD(*section);
        *byte = (uint8_t)(value >> 8 * i);
    }
}

// datum = "-"? integer | (name | section name) (("+" | "-") (integer | name))?
static bool parse_datum(Debug *debug, Lexer *lexer, uint64_t *value)
{
    if (lexer->kind != TOKEN_NAME && lexer->kind != TOKEN_DOTTED) {
        bool negative = lexer_accept(lexer, '-');
        *value = negative ? -lexer->bits : lexer->bits;
        return lexer_expect(lexer, TOKEN_INTEGER);
    }
    *value = 0;
    if (lexer->kind == TOKEN_NAME) {
        *LIST_ADD(debug->labels) = lexer->text;
        *value = debug->labels.count;
    }
    lexer_advance(lexer);
    if (lexer_accept(lexer, '+') || lexer_accept(lexer, '-'))
        return lexer_accept(lexer, TOKEN_NAME) || lexer_expect(lexer, TOKEN_INTEGER);
    return true;
}

static unsigned datum_size(const Lexer *lexer)
{
    if (lexer->kind != TOKEN_DOTTED)
        return 0;
    TextSpan word = lexer->text;
    return text_is(word, "b8")    ? 1
           : text_is(word, "b32") ? 4
           : text_is(word, "b64") ? 8
           : text_is(word, "b16") ? 2
                                  : 0;
}

// line = name ":" | (".b8" | ".b16" | ".b32" | ".b64") datum ("," datum)*
static bool parse_line(Debug *debug, Arena *arena, Lexer *lexer, Section *section)
{
    if (lexer->kind == TOKEN_NAME) {
        if (section == &debug->strings)
            name_entry(&debug->string_labels, arena, lexer->text)->value =
                arena_copy(arena, &section->count, sizeof section->count);
        lexer_advance(lexer);
        return lexer_expect(lexer, ':');
    }
    unsigned size = datum_size(lexer);
    if (size == 0)
        return lexer_fail(lexer, "expected data");
    do {
        uint64_t value;
        lexer_advance(lexer);
        if (!parse_datum(debug, lexer, &value))
            return false;
        append(section, value, size);
    } while (lexer->kind == ',');
    return true;
}

// section = ".section" section name "{" line* "}"
bool debug_parse_section(Debug *debug, Arena *arena, Lexer *lexer)
{
    TextSpan name = lexer->text, ignored;
    if (!lexer_expect(lexer, TOKEN_DOTTED))
        return false;
    Section *section = text_is(name, "debug_info")     ? &debug->info
                       : text_is(name, "debug_abbrev") ? &debug->abbreviations
                       : text_is(name, "debug_str")    ? &debug->strings
                                                       : NULL;
    if (!section)
        return lexer_skim_block(lexer, &ignored);
    if (!lexer_expect(lexer, '{'))
        return false;
    while (!lexer_accept(lexer, '}'))
        if (!parse_line(debug, arena, lexer, section))
            return false;
    return true;
}

TextSpan debug_label(const Debug *debug, uint64_t index)
{
    return index - 1 < debug->labels.count ? debug->labels.items[index - 1] : text_of("");
}

const char *debug_string(const Debug *debug, TextSpan label, uint64_t offset)
{
    const size_t *start = name_value(&debug->string_labels, label);
    if (!start || offset >= debug->strings.count - *start)
        return NULL;
    const uint8_t *string = debug->strings.items + *start + offset;
    return memchr(string, 0, debug->strings.count - *start - offset) ? (const char *)string : NULL;
}

void debug_free(Debug *debug)
{
    free(debug->info.items);
    free(debug->abbreviations.items);
    free(debug->strings.items);
    free(debug->labels.items);
    free(debug->entries.items);
    table_free(&debug->string_labels, NULL);
    table_free(&debug->functions, NULL);
    table_free(&debug->variables, NULL);
}
