// Constant expressions.
#include "sim/ptx/read/lexer.h"

enum { MAX_DEPTH = 64 };

static bool parse_binary(Lexer *lexer, Number *number, int weakest, int depth);

// unary = ("-" | "+" | "~" | "!") unary | "(" constant ")" | number | "WARP_SZ"
static bool parse_unary(Lexer *lexer, Number *number, int depth)
{
    int kind = lexer->kind;
    *number = (Number){TOKEN_INTEGER, WARP_SIZE};
    if (depth > MAX_DEPTH)
        return lexer_fail(lexer, "the expression is nested too deeply");
    if (lexer_accept_name(lexer, "WARP_SZ"))
        return true;
    if (lexer_accept(lexer, '('))
        return parse_binary(lexer, number, 1, depth + 1) && lexer_expect(lexer, ')');
    if (kind == TOKEN_INTEGER || kind == TOKEN_SINGLE || kind == TOKEN_DOUBLE) {
        *number = (Number){kind, lexer->bits};
        return lexer_accept(lexer, kind);
    }
    if (kind != '-' && kind != '+' && kind != '~' && kind != '!')
        return lexer_expect(lexer, TOKEN_INTEGER);
    lexer_advance(lexer);
    if (!parse_unary(lexer, number, depth + 1))
        return false;
    if (kind == '-' && number->kind != TOKEN_INTEGER)
        number->bits ^= UINT64_C(1) << (number->kind == TOKEN_SINGLE ? 31 : 63);
    else if (kind != '+')
        number->bits = kind == '-' ? -number->bits : kind == '~' ? ~number->bits : !number->bits;
    return true;
}

// 0 for what is no operator.
static int strength_of(int kind)
{
    switch (kind) {
    case '|':
        return 1;
    case '^':
        return 2;
    case '&':
        return 3;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT:
        return 4;
    case '+':
    case '-':
        return 5;
    case '*':
    case '/':
    case '%':
        return 6;
    default:
        return 0;
    }
}

static uint64_t apply(int kind, uint64_t a, uint64_t b)
{
    switch (kind) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case TOKEN_SHIFT_LEFT:
        return a << (b & 63);
    case TOKEN_SHIFT_RIGHT:
        return (uint64_t)((int64_t)a >> (b & 63));
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    default:
        return a % b;
    }
}

// constant = unary (operator unary)*
static bool parse_binary(Lexer *lexer, Number *number, int weakest, int depth)
{
    if (!parse_unary(lexer, number, depth))
        return false;
    while (strength_of(lexer->kind) >= weakest) {
        int kind = lexer->kind;
        Number right;
        lexer_advance(lexer);
        if (!parse_binary(lexer, &right, strength_of(kind) + 1, depth + 1))
            return false;
        if (number->kind != TOKEN_INTEGER || right.kind != TOKEN_INTEGER)
            return lexer_fail(lexer, "arithmetic on floating-point constants");
        if ((kind == '/' || kind == '%') && right.bits == 0)
            return lexer_fail(lexer, "division by zero");
        number->bits = apply(kind, number->bits, right.bits);
    }
    return true;
}

bool parse_constant(Lexer *lexer, Number *number)
{
    return parse_binary(lexer, number, 1, 0);
}

bool parse_displacement(Lexer *lexer, int64_t *displacement)
{
    Number number = {0};
    bool parsed = (lexer->kind != '+' && lexer->kind != '-') || parse_constant(lexer, &number);
    *displacement = (int64_t)number.bits;
    return parsed;
}
