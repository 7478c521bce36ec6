#include "sim/ptx/read/lexer.h"

#include <locale.h>
#include <stdlib.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool continues_name(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

static char peek(const Lexer *lexer, size_t ahead)
{
    return (size_t)(lexer->end - lexer->next) > ahead ? lexer->next[ahead] : '\0';
}

static void skip_past(Lexer *lexer, const char *mark)
{
    const char *found = memmem(lexer->next, (size_t)(lexer->end - lexer->next), mark, strlen(mark));
    lexer->next = found ? found + strlen(mark) : lexer->end;
}

static bool skip_comment(Lexer *lexer)
{
    char second = peek(lexer, 1);
    if (peek(lexer, 0) != '/' || (second != '/' && second != '*'))
        return false;
    lexer->next += 2;
    skip_past(lexer, second == '/' ? "\n" : "*/");
    return true;
}

static void skip_name(Lexer *lexer)
{
    while (lexer->next < lexer->end && continues_name(*lexer->next))
        lexer->next++;
}

static bool skip_string(Lexer *lexer)
{
    for (lexer->next++; lexer->next < lexer->end; lexer->next++) {
        if (*lexer->next == '"') {
            lexer->next++;
            return true;
        }
        if (*lexer->next == '\\' && peek(lexer, 1))
            lexer->next++;
    }
    return false;
}

static unsigned digit_value(char c)
{
    return is_digit(c)                              ? (unsigned)(c - '0')
           : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20U) - 'a' + 10
                                                    : 16;
}

static size_t scan_digits(Lexer *lexer, unsigned base)
{
    const char *first = lexer->next;
    uint64_t value = 0;
    for (; lexer->next < lexer->end && digit_value(*lexer->next) < base; lexer->next++)
        value = value * base + digit_value(*lexer->next);
    lexer->bits = value;
    return (size_t)(lexer->next - first);
}

// The program around us may have chosen a locale with a decimal comma.
static TokenKind scan_decimal_float(Lexer *lexer, const char *start)
{
    char copy[80] = {0}, *stop;
    size_t left = (size_t)(lexer->end - start);
    memcpy(copy, start, left < sizeof copy ? left : sizeof copy - 1);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(copy, &stop, plain);
    freelocale(plain);
    memcpy(&lexer->bits, &value, sizeof value);
    lexer->next = start + (stop - copy);
    return TOKEN_DOUBLE;
}

static TokenKind scan_number(Lexer *lexer)
{
    const char *start = lexer->next;
    int prefix = *start == '0' ? peek(lexer, 1) | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') {
        lexer->next += 2;
        size_t digits = scan_digits(lexer, 16);
        return digits != (prefix == 'f' ? 8 : 16) ? TOKEN_BAD : prefix == 'f' ? TOKEN_SINGLE : TOKEN_DOUBLE;
    }
    if (prefix == 'x' || prefix == 'b') {
        lexer->next += 2;
        scan_digits(lexer, prefix == 'x' ? 16 : 2);
    } else {
        scan_digits(lexer, *start == '0' ? 8 : 10);
        if (peek(lexer, 0) == '.' || (peek(lexer, 0) | 0x20) == 'e')
            return scan_decimal_float(lexer, start);
    }
    lexer->next += peek(lexer, 0) == 'U';
    return continues_name(peek(lexer, 0)) ? TOKEN_BAD : TOKEN_INTEGER;
}

static int scan_token(Lexer *lexer)
{
    if (lexer->next == lexer->end)
        return TOKEN_END;
    char first = *lexer->next, second = peek(lexer, 1);
    if (is_digit(first))
        return scan_number(lexer);
    if (first == '"')
        return skip_string(lexer) ? TOKEN_STRING : TOKEN_BAD;
    lexer->next++;
    if (first == '.' && continues_name(second)) {
        for (skip_name(lexer); peek(lexer, 0) == ':' && peek(lexer, 1) == ':'; skip_name(lexer))
            lexer->next += 2;
        return TOKEN_DOTTED;
    }
    if (continues_name(first) || (first == '%' && continues_name(second))) {
        skip_name(lexer);
        return TOKEN_NAME;
    }
    if ((first == '<' || first == '>') && second == first) {
        lexer->next++;
        return first == '<' ? TOKEN_SHIFT_LEFT : TOKEN_SHIFT_RIGHT;
    }
    return (unsigned char)first;
}

void lexer_advance(Lexer *lexer)
{
    do {
        while (lexer->next < lexer->end && (unsigned char)*lexer->next <= ' ')
            lexer->next++;
    } while (skip_comment(lexer));
    const char *start = lexer->next;
    lexer->kind = scan_token(lexer);
    start += lexer->kind == TOKEN_DOTTED || lexer->kind == TOKEN_STRING;
    lexer->text = (TextSpan){start, (size_t)(lexer->next - start) - (lexer->kind == TOKEN_STRING)};
}

Lexer lexer_open(TextSpan text)
{
    Lexer lexer = {.next = text.start, .end = text.start + text.length};
    lexer_advance(&lexer);
    return lexer;
}

bool lexer_fail(Lexer *lexer, const char *problem)
{
    if (!lexer->problem) {
        lexer->problem = problem;
        lexer->problem_at = lexer->text;
    }
    return false;
}

bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->kind != kind)
        return false;
    lexer_advance(lexer);
    return true;
}

bool lexer_accept_dotted(Lexer *lexer, const char *word)
{
    return lexer->kind == TOKEN_DOTTED && text_is(lexer->text, word) && lexer_accept(lexer, TOKEN_DOTTED);
}

bool lexer_accept_name(Lexer *lexer, const char *word)
{
    return lexer->kind == TOKEN_NAME && text_is(lexer->text, word) && lexer_accept(lexer, TOKEN_NAME);
}

static const char *missing(int kind)
{
    switch (kind) {
    case TOKEN_NAME:
        return "expected a name";
    case TOKEN_INTEGER:
    case TOKEN_DOUBLE:
        return "expected a number";
    case ';':
        return "expected a semicolon";
    case ',':
        return "expected a comma";
    case '(':
    case '{':
        return "expected an opening bracket";
    case ')':
    case ']':
    case '}':
    case '>':
        return "expected a closing bracket";
    default:
        return "unexpected text";
    }
}

bool lexer_expect(Lexer *lexer, int kind)
{
    return lexer_accept(lexer, kind) || lexer_fail(lexer, missing(kind));
}

bool lexer_name(Lexer *lexer, TextSpan *name)
{
    *name = lexer->text;
    return lexer_expect(lexer, TOKEN_NAME);
}

bool lexer_count(Lexer *lexer, uint64_t most, uint64_t *count)
{
    if (lexer->kind == TOKEN_INTEGER && lexer->bits > most)
        return lexer_fail(lexer, "the number is too large");
    *count = lexer->kind == TOKEN_INTEGER ? lexer->bits : 0;
    return lexer_expect(lexer, TOKEN_INTEGER);
}

bool lexer_skim_block(Lexer *lexer, TextSpan *inside)
{
    static const bool matters[256] = {['{'] = true, ['}'] = true, ['"'] = true, ['/'] = true};
    if (lexer->kind != '{')
        return lexer_expect(lexer, '{');
    const char *start = lexer->next;
    for (size_t depth = 1; depth > 0;) {
        const char *at = lexer->next;
        while (at < lexer->end && !matters[(unsigned char)*at])
            at++;
        lexer->next = at;
        if (at == lexer->end)
            return lexer_fail(lexer, "this brace is never closed");
        if (*at == '"') {
            skip_string(lexer);
        } else if (!skip_comment(lexer)) {
            depth = depth + (*at == '{') - (*at == '}');
            lexer->next++;
        }
    }
    *inside = (TextSpan){start, (size_t)(lexer->next - 1 - start)};
    lexer_advance(lexer);
    return true;
}

bool lexer_skim_statement(Lexer *lexer)
{
    while (lexer->kind != ';' && lexer->kind != TOKEN_END)
        lexer_advance(lexer);
    return lexer_expect(lexer, ';');
}

// `*at` is just past the backslash.
static char unescape(const char **at, const char *end)
{
    unsigned value = 0, digits = 0;
    for (; digits < 3 && *at < end && digit_value(**at) < 8; digits++)
        value = value * 8 + digit_value(*(*at)++);
    if (digits > 0)
        return (char)value;
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *letter = memchr(letters, **at, sizeof letters - 1);
    (*at)++;
    return *(letter ? &meanings[letter - letters] : *at - 1);
}

char *lexer_string(const Lexer *lexer, Arena *arena)
{
    char *string = arena_zeroed(arena, lexer->text.length + 1), *out = string;
    for (const char *at = lexer->text.start, *end = at + lexer->text.length; at < end; out++) {
        *out = *at++;
        if (*out == '\\' && at < end)
            *out = unescape(&at, end);
    }
    return string;
}
