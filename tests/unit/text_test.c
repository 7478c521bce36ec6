// Styled text, and what is built straight on it: Markdown, highlighting and diffs.
#include "report/diff.h"
#include "report/markdown.h"
#include "report/source.h"

#include <string.h>

static void assert_reads(Text *text, const char *expected)
{
    g_autofree char *plain = text_to_string(text, false);
    g_assert_cmpstr(plain, ==, expected);
    text_free(text);
}

static Text *added(const char *chars, bool ascii)
{
    Text *text = text_new(80, ascii);
    text_add(text, STYLE_PLAIN, chars);
    return text;
}

static void test_control_characters(void)
{
    assert_reads(added("a\033[2J\a\x7f", false), "a^[[2J^G^?\n");
    assert_reads(added("over\rwritten\r\nnext", false), "over^Mwritten\nnext\n");
    assert_reads(added("\xc2\x9b \xe2\x80\xae \xe2\x80\xa8", false), "<U+009B> <U+202E> <U+2028>\n");
    assert_reads(added("caf\xe9 \xe2\x82", false), "caf\\xE9 \\xE2\\x82\n");
    assert_reads(added("a\tbcde\tf", false), "a   bcde    f\n");
    g_autofree char *visible = text_visible("two\nlines\033");
    g_assert_cmpstr(visible, ==, "two^Jlines^[");
}

static void test_ascii(void)
{
    assert_reads(added("café 隣", true), "cafe ?\n");
}

static Text *wrapped(const char *chars, int width)
{
    Text *text = text_new(width, false);
    text_add(text, STYLE_PLAIN, "> ");
    text_paragraph(text, STYLE_PLAIN, chars);
    return text;
}

static void test_wrapping(void)
{
    assert_reads(wrapped("one `two` three four", 9), "> one two\n  three\n  four\n");
    assert_reads(wrapped("abcdefghij", 6), "> abcd\n  efgh\n  ij\n");
    assert_reads(wrapped("日本語です", 7), "> 日本\n  語で\n  す\n");
    assert_reads(wrapped("e\xcc\x81te\xcc\x81s x", 6), "> e\xcc\x81te\xcc\x81s\n  x\n");
}

static void test_slice_of_wide_characters(void)
{
    g_autoptr(Text) whole = added("日本語", false);
    Text *part = text_new(80, false);
    text_add_slice(part, text_line(whole, 0), 1, 4);
    g_assert_cmpint(text_column(part), ==, 4);
    assert_reads(part, " 本\n");
}

static void test_html(void)
{
    g_autoptr(Text) text = added("k<<<1, 2>>>", false);
    text_add(text, STYLE_FAIL, "</pre>&");
    g_autofree char *html = text_to_html(text);
    g_assert_cmpstr(html, ==,
                    "k&lt;&lt;&lt;1, 2&gt;&gt;&gt;<span class=\"wb-fail\">&lt;/pre&gt;&amp;</span>\n");
    g_autofree char *css = text_html_css();
    g_assert_nonnull(strstr(css, ".wb-fail{color:#ff0000;"));
}

static Style style_at(const Text *text, int line, int column)
{
    g_autoptr(Text) cell = text_new(1, false);
    text_add_slice(cell, text_line(text, line), column, 1);
    return g_array_index(text_line(cell, 0)->spans, Span, 0).style;
}

static void test_highlighting(void)
{
    g_autoptr(Text) model = text_new(80, false);
    g_autoptr(Text) text = source_highlight(model, "\xEF\xBB\xBF__shared__ int x; /* a\r\n"
                                                   "if */ f(\"//\\\"\", 1e-3f, threadIdx.x); // if\r\n"
                                                   "#define N\r\n");
    g_assert_cmpint(text_height(text), ==, 3);
    g_assert_cmpint(style_at(text, 0, 0), ==, STYLE_KEYWORD);
    g_assert_cmpint(style_at(text, 0, 11), ==, STYLE_TYPE);
    g_assert_cmpint(style_at(text, 1, 0), ==, STYLE_COMMENT);
    g_assert_cmpint(style_at(text, 1, 10), ==, STYLE_LITERAL);
    g_assert_cmpint(style_at(text, 1, 14), ==, STYLE_PLAIN);
    g_assert_cmpint(style_at(text, 1, 18), ==, STYLE_LITERAL);
    g_assert_cmpint(style_at(text, 1, 23), ==, STYLE_BUILTIN);
    g_assert_cmpint(style_at(text, 2, 1), ==, STYLE_DIRECTIVE);
    g_assert_cmpint(text_line(text, 2)->width, ==, 9);
}

static void test_markdown(void)
{
    Text *text = text_new(30, true);
    markdown_render(text, "# Title\n\nLaunch k<<<1, n>>> with *care*\nand `cuda::atomic<int>`.\n\n"
                          "1. first item that has to be wrapped\n   - inner\n2. second\n\n"
                          "> quoted\n\n```cuda\nif (x)\n    y();\n```\n\n"
                          "| Call | Waits |\n|---|---|\n| fence | for nobody at all, not even once |\n\n"
                          "[Guide](https://a.test/b)\n");
    assert_reads(text, "Title\n\n"
                       "Launch k<<<1, n>>> with care\nand cuda::atomic<int>.\n\n"
                       " 1. first item that has to be\n    wrapped\n     * inner\n 2. second\n\n"
                       "| quoted\n\n"
                       " | if (x)\n |     y();\n\n"
                       "Call   Waits\n-----  -----------------------\n"
                       "fence  for nobody at all, not\n       even once\n\n"
                       "Guide (https://a.test/b)\n");
}

static Text *compared(const char *left, const char *right, int width)
{
    Text *text = text_new(width, true);
    diff_render(text, (DiffSide){"Mine", left}, (DiffSide){"the model", right});
    return text;
}

static void test_diff(void)
{
    assert_reads(compared("a\nb\nc\nd\ne\nold\nf\n", "a\nb\nc\nd\ne\nnew\nmore\nf\n", 40),
                 "- Mine    + the model\n     :\n   3 | c\n   4 | d\n   5 | e\n"
                 "-  6 | old\n+  6 | new\n+  7 | more\n   7 | f\n");
    assert_reads(compared("\ta;\r\nb;", "    a;\nb;\n", 60),
                 "Mine and the model are the same, line for line.\n");

    g_autoptr(Text) wide = compared("old\n", "new\n", 120);
    g_autofree char *plain = text_to_string(wide, false);
    g_assert_true(g_regex_match_simple("^-  1 \\| old +\\+  1 \\| new$", plain, G_REGEX_MULTILINE, 0));
}

static void test_any_input_is_safe_to_show(void)
{
    static const char *const PIECES[] = {"\n", "\n\n", " ",   "- ",   "> ", "1. ",    "```", "`",
                                         "*",  "|",    "|-|", "#",    "\"", "/*",     "\\",  "\r",
                                         "\t", "\033", "日",  "\xff", "ab", "[a](b)", "&lt;"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) input = g_string_new(NULL);
        for (int i = 0; i < 60; i++)
            g_string_append(input, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        g_autoptr(Text) text = text_new(g_rand_int_range(random, 1, 90), round % 2);
        markdown_render(text, input->str);
        source_render(text, input->str);
        g_autofree char *plain = text_to_string(text, false);
        g_assert_true(text->ascii ? g_str_is_ascii(plain) : g_utf8_validate(plain, -1, NULL));
        g_assert_null(strpbrk(plain, "\033\r\t"));
        if (text->width >= 40)
            g_assert_cmpint(text_widest(text), <=, text->width);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/control-characters", test_control_characters);
    g_test_add_func("/text/ascii", test_ascii);
    g_test_add_func("/text/wrapping", test_wrapping);
    g_test_add_func("/text/slice-of-wide-characters", test_slice_of_wide_characters);
    g_test_add_func("/text/html", test_html);
    g_test_add_func("/text/highlighting", test_highlighting);
    g_test_add_func("/text/markdown", test_markdown);
    g_test_add_func("/text/diff", test_diff);
    g_test_add_func("/text/any-input-is-safe-to-show", test_any_input_is_safe_to_show);
    return g_test_run();
}
