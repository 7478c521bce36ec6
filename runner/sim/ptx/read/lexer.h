// PTX's tokens, and the helpers that every rule of the grammar uses.
#pragma once
#include "sim/ptx/arena.h"
#include "sim/ptx/ptx.h"

// A punctuation mark is its own character.
typedef enum {
    TOKEN_END = 256,
    TOKEN_NAME,
    TOKEN_DOTTED, // a directive or modifier; the text leaves out the dot
    TOKEN_INTEGER,
    TOKEN_SINGLE, // 0f3F800000
    TOKEN_DOUBLE,
    TOKEN_STRING, // the text leaves out the quotes
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_BAD,
} TokenKind;

// A copy of a Lexer is a bookmark.
typedef struct {
    const char *next, *end;
    int kind;
    TextSpan text;
    uint64_t bits;       // of a number
    const char *problem; // the first thing that was wrong, or NULL
    TextSpan problem_at;
} Lexer;

Lexer lexer_open(TextSpan text);
void lexer_advance(Lexer *lexer);

// Records the problem at the current token, unless there is one already. Always false.
bool lexer_fail(Lexer *lexer, const char *problem);

bool lexer_accept(Lexer *lexer, int kind);
bool lexer_accept_dotted(Lexer *lexer, const char *word);
bool lexer_accept_name(Lexer *lexer, const char *word);
bool lexer_expect(Lexer *lexer, int kind);
bool lexer_name(Lexer *lexer, TextSpan *name);
bool lexer_count(Lexer *lexer, uint64_t most, uint64_t *count);

// Passes over a block in braces without reading it, and gives what is inside.
bool lexer_skim_block(Lexer *lexer, TextSpan *inside);

// Passes over the next semicolon.
bool lexer_skim_statement(Lexer *lexer);

// The current string, with its escapes undone.
char *lexer_string(const Lexer *lexer, Arena *arena);

typedef struct {
    TokenKind kind; // integer, single or double
    uint64_t bits;
} Number;

bool parse_constant(Lexer *lexer, Number *number);

// Reads "+ 4", "+-4" or "- 4", if it is there.
bool parse_displacement(Lexer *lexer, int64_t *displacement);
