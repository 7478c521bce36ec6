#include "judge/subject/results.h"

static void clear_output(void *data)
{
    g_free(((Output *)data)->name);
}

static void clear_round(void *data)
{
    g_array_unref(((Round *)data)->outputs);
}

void results_free(Results *results)
{
    if (!results)
        return;
    g_array_unref(results->rounds);
    g_bytes_unref(results->channel);
    g_free(results->stop);
    g_free(results->message);
    g_free(results);
}

static bool parse_number(const char *word, size_t least, size_t most, size_t *number)
{
    guint64 value = 0;
    bool parsed = g_ascii_string_to_unsigned(word, 10, least, most, &value, NULL);
    *number = value;
    return parsed;
}

// "begin" SEED CASE
static bool parse_begin(Results *results, const char *rest)
{
    g_auto(GStrv) words = g_strsplit(rest, " ", 2);
    size_t seed = 0, index = 0;
    if (g_strv_length(words) != 2 || !parse_number(words[0], 0, G_MAXUINT32, &seed) ||
        !parse_number(words[1], 0, G_MAXINT, &index))
        return false;
    Round round = {(guint32)seed, index, g_array_new(FALSE, FALSE, sizeof(Output)), false};
    g_array_set_clear_func(round.outputs, clear_output);
    g_array_append_val(results->rounds, round);
    return true;
}

// "output" KIND LANE_SIZE LANES ROWS COLUMNS ANY_ORDER ABSOLUTE RELATIVE NAME, then the bytes
static bool parse_output(Round *round, const char *rest, const char **at, const char *end)
{
    g_auto(GStrv) words = g_strsplit(rest, " ", 9);
    Output output = {.bytes = (const guint8 *)*at};
    size_t size = 0;
    if (g_strv_length(words) != 9 || !parse_number(words[1], 1, 8, &output.lane_size) ||
        !parse_number(words[2], 1, 4096, &output.lanes) ||
        !parse_number(words[3], 0, G_MAXINT, &output.rows) ||
        !parse_number(words[4], 0, G_MAXINT, &output.columns) ||
        !g_size_checked_mul(&size, output.lane_size * output.lanes, output.rows * output.columns) ||
        size > (size_t)(end - *at))
        return false;
    output.kind = words[0][0];
    output.any_order = words[5][0] == '1';
    output.tolerance = (Tolerance){g_ascii_strtod(words[6], NULL), g_ascii_strtod(words[7], NULL)};
    output.name = g_utf8_make_valid(words[8], -1);
    g_array_append_val(round->outputs, output);
    *at += size;
    return true;
}

static bool parse_record(Results *results, const char **at, const char *end)
{
    const char *line_end = memchr(*at, '\n', (size_t)(end - *at));
    if (!line_end)
        return false;
    g_autofree char *word = g_strndup(*at, (size_t)(line_end - *at));
    *at = line_end + 1;
    char *rest = strchrnul(word, ' ');
    if (*rest)
        *rest++ = '\0';

    if (g_str_equal(word, "start") && results->rounds->len == 0)
        return true;
    if (g_strv_contains((const char *[]){"kernel", "author", "fault", "unavailable", NULL}, word)) {
        results->stop = g_strdup(word);
        results->message = g_utf8_make_valid(rest, -1);
        return true;
    }
    Round *round =
        results->rounds->len ? &g_array_index(results->rounds, Round, results->rounds->len - 1) : NULL;
    if (!round || round->complete)
        return g_str_equal(word, "begin") && parse_begin(results, rest);
    round->complete = g_str_equal(word, "end");
    return round->complete || (g_str_equal(word, "output") && parse_output(round, rest, at, end));
}

Results *results_parse(GBytes *channel)
{
    Results *results = g_new0(Results, 1);
    results->channel = g_bytes_ref(channel);
    results->rounds = g_array_new(FALSE, FALSE, sizeof(Round));
    g_array_set_clear_func(results->rounds, clear_round);
    gsize size = 0;
    const char *at = g_bytes_get_data(channel, &size);
    for (const char *end = size ? at + size : at; at != end && !results->stop && !results->garbled;)
        results->garbled = !parse_record(results, &at, end);
    return results;
}

const Round *results_round(const Results *results, guint32 seed, size_t case_index)
{
    for (guint i = 0; i < results->rounds->len; i++) {
        const Round *round = &g_array_index(results->rounds, Round, i);
        if (round->seed == seed && round->case_index == case_index && round->complete)
            return round;
    }
    return NULL;
}
