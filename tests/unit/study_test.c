#include "study/listing.h"
#include "study/review.h"

static const char BEFORE[] = "void f() { // one\n"
                             "    if (a) {\n"
                             "        put(\"// text\",\n"
                             "            x); /* two\n"
                             "        lines */\n"
                             "    } else {\n"
                             "        y = 1;\n"
                             "    }\n"
                             "\n"
                             "    z = y;\n"
                             "}\n";

static void test_listing_keeps_only_code(void)
{
    g_autoptr(Listing) listing = listing_new(BEFORE);
    g_assert_cmpstr(listing_code(listing, 1), ==, "voidf(){");
    g_assert_cmpstr(listing_code(listing, 3), ==, "put(\"// text\",");
    g_assert_cmpstr(listing_code(listing, 5), ==, "");
    g_assert_cmpstr(listing_code(listing, 7), ==, "y=1;");
    g_assert_cmpstr(listing_code(listing, 99), ==, "");
}

static void test_listing_knows_statements_and_conditions(void)
{
    g_autoptr(Listing) listing = listing_new(BEFORE);
    g_assert_true(listing_same_statement(listing, 4, 3));
    g_assert_false(listing_same_statement(listing, 2, 3));
    g_assert_true(listing_controls(listing, 2, 4));
    g_assert_true(listing_controls(listing, 6, 7));
    g_assert_false(listing_controls(listing, 6, 10));
    g_assert_false(listing_controls(listing, 1, 10));
}

static void test_listing_finds_where_a_line_was_put_in(void)
{
    g_autoptr(GString) after = g_string_new(BEFORE);
    g_string_replace(after, "    z = y;", "  wait();\r\n  z=y; // spacing is no change", 1);
    g_autoptr(Listing) listing = listing_new(BEFORE);
    g_autoptr(Listing) fixed = listing_new(after->str);
    for (int line = 1; line <= listing_length(listing); line++)
        g_assert_cmpint(listing_differs_at(listing, fixed, line), ==, line >= 8 && line <= 10);
}

static void test_a_missed_patch_returns_at_growing_intervals(void)
{
    g_assert_false(review_is_due((ReviewRecord){.last = 10, .streak = 1}, 1000));
    g_assert_true(review_is_due((ReviewRecord){.last = 10, .missed = true}, 10));
    g_assert_false(review_is_due((ReviewRecord){.last = 10, .streak = 1, .missed = true}, 17));
    g_assert_true(review_is_due((ReviewRecord){.last = 10, .streak = 1, .missed = true}, 18));
    g_assert_false(review_is_due((ReviewRecord){.last = 10, .streak = 2, .missed = true}, 33));
    g_assert_true(review_is_due((ReviewRecord){.last = 10, .streak = 2, .missed = true}, 34));
    g_assert_false(review_is_due((ReviewRecord){.last = 10, .streak = 3, .missed = true}, 1000));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/listing/code", test_listing_keeps_only_code);
    g_test_add_func("/listing/structure", test_listing_knows_statements_and_conditions);
    g_test_add_func("/listing/difference", test_listing_finds_where_a_line_was_put_in);
    g_test_add_func("/review/intervals", test_a_missed_patch_returns_at_growing_intervals);
    return g_test_run();
}
