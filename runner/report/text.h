// Styled text: built once, then drawn by curses, printed, or turned into HTML.
// Whatever is added, a Text holds only valid, printable UTF-8: control characters become visible.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// What a piece of text is; style.h says how each looks.
typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_EMPHASIS,
    STYLE_FAINT,
    STYLE_HEADING,
    STYLE_CODE,
    STYLE_LINK,
    STYLE_KEY,
    STYLE_PASS,
    STYLE_FAIL,
    STYLE_NOTE,
    STYLE_FIRST, // the two parties of a fault keep their styles in every picture
    STYLE_SECOND,
    STYLE_THIRD,
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_BUILTIN,
    STYLE_LITERAL,
    STYLE_COMMENT,
    STYLE_DIRECTIVE,
    STYLE_ADDED,
    STYLE_REMOVED,
    STYLE_CONTROL, // a control character or stray byte, made visible
    STYLE_SELECTED,
    STYLE_COUNT
} Style;

typedef struct {
    Style style;
    GString *chars;
} Span;

typedef struct {
    GArray *spans; // of Span
    int width;     // in terminal columns
} Line;

typedef struct {
    GPtrArray *lines; // of Line
    int width;        // the columns that builders wrap to
    bool ascii;       // diagrams use only ASCII
    bool open;        // the last line has not been ended
} Text;

Text *text_new(int width, bool ascii);
// As wide as `stream` if it is a terminal, and ASCII unless the locale is UTF-8.
Text *text_new_for(FILE *stream);
// An empty text of another width, with the same character set.
Text *text_new_like(const Text *model, int width);
void text_free(Text *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)

// These add to the open line, without wrapping. "\n" and "\r\n" end a line, and tabs become spaces.
void text_add(Text *text, Style style, const char *chars);
void text_add_bytes(Text *text, Style style, const char *bytes, size_t length);
void text_addf(Text *text, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void text_repeat(Text *text, Style style, const char *chars, int times);
void text_pad_to(Text *text, int column);
// Adds `count` columns of `line`, starting at its column `first`.
void text_add_slice(Text *text, const Line *line, int first, int count);
// Adds `line`, cut to `count` columns with an ellipsis if it is wider.
void text_add_clipped(Text *text, const Line *line, int count);

void text_end_line(Text *text);
// Ends the open line and leaves one empty line, unless there is one or nothing comes before.
void text_gap(Text *text);

// These wrap at spaces, continue under the column where they start, and end their last line.
// In `chars`, `backticks` mark code.
void text_paragraph(Text *text, Style style, const char *chars);
void text_paragraphf(Text *text, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void text_add_wrapped(Text *text, const Line *line);
// The same, but continuing at `indent`.
void text_add_hanging(Text *text, const Line *line, int indent);

// Adds the lines of `other`, each under the current column.
void text_append(Text *text, const Text *other);
// Adds two texts side by side; `right` starts at `column`.
void text_beside(Text *text, const Text *left, const Text *right, int column);

int text_height(const Text *text);
int text_column(const Text *text);
int text_widest(const Text *text);
const Line *text_line(const Text *text, int index);
// The columns that `chars` takes once added.
int text_measure(const char *chars);

// Uses colour if `stream` is a terminal and NO_COLOR is not set.
void text_print(const Text *text, FILE *stream);
char *text_to_string(const Text *text, bool ansi);
// Escaped markup for the inside of a <pre>; text_html_css() gives the rules for its classes.
char *text_to_html(const Text *text);
char *text_html_css(void);

// `chars` on one line with its control characters made visible, for messages printed with printf.
char *text_visible(const char *chars);
