// Styled text as plain characters, ANSI escapes or HTML.
#include "report/style.h"
#include "report/text.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FILE_WIDTH = 100, NARROWEST = 40, WIDEST = 160 };

Text *text_new_for(FILE *stream)
{
    struct winsize size = {0};
    bool sized = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return text_new(sized ? CLAMP(size.ws_col, NARROWEST, WIDEST) : FILE_WIDTH, style_locale_is_ascii());
}

static char *escape_for(Style style)
{
    const Look *look = style_look(style);
    const char *terminal = g_getenv("TERM");
    bool many_colours = g_getenv("COLORTERM") || (terminal && strstr(terminal, "256color"));
    GString *escape = g_string_new("\033[0");
    g_string_append(escape, look->attributes & LOOK_BOLD ? ";1" : "");
    g_string_append(escape, look->attributes & LOOK_ITALIC ? ";3" : "");
    g_string_append(escape, look->attributes & LOOK_UNDERLINE ? ";4" : "");
    g_string_append(escape, look->attributes & LOOK_REVERSE ? ";7" : "");
    if (many_colours && look->colour[style_theme()] != NO_COLOUR)
        g_string_append_printf(escape, ";38;5;%d", look->colour[style_theme()]);
    else if (look->basic != NO_COLOUR)
        g_string_append_printf(escape, ";3%d", look->basic);
    g_string_append_c(escape, 'm');
    return g_string_free(escape, FALSE);
}

static void write_plain(GString *out, const Span *span)
{
    g_string_append(out, span->chars->str);
}

static void write_ansi(GString *out, const Span *span)
{
    g_autofree char *escape = escape_for(span->style);
    g_string_append_printf(out, "%s%s\033[0m", escape, span->chars->str);
}

static void write_html(GString *out, const Span *span)
{
    g_autofree char *escaped = g_markup_escape_text(span->chars->str, -1);
    if (span->style == STYLE_PLAIN)
        g_string_append(out, escaped);
    else
        g_string_append_printf(out, "<span class=\"wb-%s\">%s</span>", style_look(span->style)->name,
                               escaped);
}

typedef void SpanWriter(GString *out, const Span *span);

static char *write_text(const Text *text, SpanWriter *plain, SpanWriter *styled)
{
    GString *out = g_string_new(NULL);
    for (int i = 0; i < text_height(text); i++) {
        const GArray *spans = text_line(text, i)->spans;
        for (guint j = 0; j < spans->len; j++) {
            const Span *span = &g_array_index(spans, Span, j);
            (span->style == STYLE_PLAIN ? plain : styled)(out, span);
        }
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}

char *text_to_string(const Text *text, bool ansi)
{
    return write_text(text, write_plain, ansi ? write_ansi : write_plain);
}

char *text_to_html(const Text *text)
{
    return write_text(text, write_html, write_html);
}

void text_print(const Text *text, FILE *stream)
{
    g_autofree char *chars = text_to_string(text, isatty(fileno(stream)) && style_colour_allowed());
    (void)fputs(chars, stream);
}

// Colours 16 to 231 are a cube of six levels, and the rest are greys.
static unsigned rgb_of(int colour)
{
    static const unsigned LEVELS[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (colour >= 232)
        return (unsigned)(8 + 10 * (colour - 232)) * 0x010101;
    colour -= 16;
    return LEVELS[colour / 36] << 16 | LEVELS[colour / 6 % 6] << 8 | LEVELS[colour % 6];
}

char *text_html_css(void)
{
    GString *css = g_string_new(NULL);
    for (Style style = STYLE_PLAIN + 1; style < STYLE_COUNT; style++) {
        const Look *look = style_look(style);
        g_string_append_printf(css, ".wb-%s{", look->name);
        if (look->colour[THEME_EITHER] != NO_COLOUR)
            g_string_append_printf(css, "color:#%06x;", rgb_of(look->colour[THEME_EITHER]));
        g_string_append(css, look->attributes & LOOK_BOLD ? "font-weight:bold;" : "");
        g_string_append(css, look->attributes & LOOK_ITALIC ? "font-style:italic;" : "");
        g_string_append(css, look->attributes & LOOK_UNDERLINE ? "text-decoration:underline;" : "");
        g_string_append(css, look->attributes & LOOK_REVERSE ? "outline:1px solid;" : "");
        g_string_append(css, "}\n");
    }
    return g_string_free(css, FALSE);
}
