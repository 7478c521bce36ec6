// The timeline of host threads and streams: time runs down, and an arrow is an edge of happens-before.
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"

#include <string.h>

enum { MOST_LANES = 12, MOST_STEPS = 80, NUMBER_WIDTH = 4, NARROW_LANE = 3, ROOM_FOR_WORDS = 38 };

typedef struct {
    const Finding *finding;
    const TimelineStep *steps;
    int step_count;
    int lanes;
    int pitch;              // columns from one lane to the next
    int latest[MOST_LANES]; // each lane's last step so far, or -1
    int *numbers;           // of each step as it is shown, from 1; 0 for one that shares the next one's row
    int racing[2];          // the numbers of the racing steps
    size_t racing_count;
} Lanes;

static const char *lane_name(const Lanes *lanes, int lane)
{
    const char *name = lanes->finding->timeline->lanes[lane];
    return name ? name : "?";
}

static bool has_lane(const Lanes *lanes, int lane)
{
    return lane >= 0 && lane < lanes->lanes;
}

static int lane_column(const Lanes *lanes, int lane)
{
    return NUMBER_WIDTH + lane * lanes->pitch;
}

static void add_rails(Text *text, const Lanes *lanes, int count)
{
    for (int lane = 0; lane < count; lane++) {
        text_pad_to(text, lane_column(lanes, lane));
        glyph_add(text, STYLE_FAINT, GLYPH_VERTICAL);
    }
}

// The names go side by side where that leaves room for the steps' words, and otherwise like stairs.
static void add_names(Text *text, Lanes *lanes)
{
    int widest = 0;
    for (int lane = 0; lane + 1 < lanes->lanes; lane++)
        widest = MAX(widest, text_measure(lane_name(lanes, lane)));
    int after_lanes = MAX(ROOM_FOR_WORDS, text_measure(lane_name(lanes, lanes->lanes - 1)));
    bool one_row = NUMBER_WIDTH + (widest + 2) * (lanes->lanes - 1) + after_lanes <= text->width;
    lanes->pitch = one_row ? MAX(widest + 2, NARROW_LANE) : NARROW_LANE + (lanes->lanes <= 6);
    for (int lane = 0; lane < lanes->lanes; lane++) {
        add_rails(text, lanes, one_row ? 0 : lane);
        text_pad_to(text, lane_column(lanes, lane));
        text_add(text, STYLE_STRONG, lane_name(lanes, lane));
        if (!one_row || lane + 1 == lanes->lanes)
            text_end_line(text);
    }
}

// An arrow leaves a rail at this row, so it is true only of that lane's latest step. Other edges are put in
// words. Returns the set of lanes that get an arrow.
static unsigned sort_edges(const Lanes *lanes, const TimelineStep *step, GString *words)
{
    unsigned arrows = 0;
    for (size_t i = 0; i < step->after_count; i++) {
        int source = step->after[i];
        if (source < 0 || source >= lanes->step_count || lanes->steps[source].lane == step->lane)
            continue;
        int lane = lanes->steps[source].lane;
        if (has_lane(lanes, lane) && lanes->latest[lane] == source)
            arrows |= 1U << lane;
        else
            g_string_append_printf(words, "%s step %d", words->len ? " and" : ", after",
                                   lanes->numbers[source]);
    }
    return arrows;
}

// An edge that cannot be drawn where it ends is drawn where it starts, if the lane that it enters has no step
// between the two. Returns the set of those lanes.
static unsigned early_edges(const Lanes *lanes, int source, int own_lane)
{
    unsigned entered = 0, busy = 0;
    for (int i = source + 1; i < lanes->step_count; i++) {
        const TimelineStep *step = &lanes->steps[i];
        int lane = step->lane;
        if (!has_lane(lanes, lane))
            continue;
        for (size_t j = 0; busy & 1U << own_lane && !(busy & 1U << lane) && j < step->after_count; j++)
            if (step->after[j] == source)
                entered |= 1U << lane;
        busy |= 1U << lane;
    }
    return entered;
}

typedef struct {
    int lane;
    Style style;
    Glyph mark;
    unsigned from, into; // sets of lanes; at most one is not empty
} GraphRow;

static void add_junction(Text *text, const GraphRow *row, int lane, int first, int last)
{
    bool crossed = lane > first && lane < last;
    if (lane == row->lane)
        glyph_add(text, row->style, row->mark);
    else if ((row->from | row->into) & 1U << lane)
        glyph_add(text, STYLE_PASS,
                  crossed         ? GLYPH_CROSSING
                  : lane == first ? GLYPH_BRANCH_RIGHT
                                  : GLYPH_BRANCH_LEFT);
    else
        glyph_add(text, crossed ? STYLE_PASS : STYLE_FAINT, crossed ? GLYPH_HORIZONTAL : GLYPH_VERTICAL);
}

static void add_graph_row(Text *text, const Lanes *lanes, const GraphRow *row)
{
    unsigned joined = row->from | row->into | 1U << row->lane;
    int first = g_bit_nth_lsf(joined, -1);
    int last = g_bit_nth_msf(joined, -1);
    for (int lane = 0; lane < lanes->lanes; lane++) {
        text_pad_to(text, lane_column(lanes, lane));
        add_junction(text, row, lane, first, last);
        if (lane < first || lane >= last)
            continue;
        bool points_left = row->from ? lane == row->lane : lane < row->lane && row->into & 1U << lane;
        bool points_right = row->from ? lane + 1 == row->lane : lane >= row->lane && row->into & 2U << lane;
        glyph_add(text, STYLE_PASS, points_left ? GLYPH_LEFT : GLYPH_HORIZONTAL);
        text_repeat(text, STYLE_PASS, glyph(text, GLYPH_HORIZONTAL), lanes->pitch - 3);
        glyph_add(text, STYLE_PASS, points_right ? GLYPH_RIGHT : GLYPH_HORIZONTAL);
    }
}

// A racing step has the style of its site in the source above.
static Style racing_style(const Lanes *lanes, int line)
{
    const Finding *finding = lanes->finding;
    if (finding->site_count == 2 && finding->sites[0].line != finding->sites[1].line)
        for (size_t i = 0; i < 2; i++)
            if (finding->sites[i].line == line)
                return snippet_style(i);
    return snippet_style(lanes->racing_count);
}

// A call that only queues the next step needs no row of its own: that step's arrow starts in its lane.
static bool only_queues_next(const Lanes *lanes, int index)
{
    const TimelineStep *call = &lanes->steps[index], *work = call + 1;
    if (index + 1 == lanes->step_count || call->racing || call->after_count > 0 || call->lane == work->lane ||
        !picture_line(call->site) || picture_line(call->site) != picture_line(work->site))
        return false;
    bool queues = false;
    for (int i = 0; i < lanes->step_count; i++)
        for (size_t j = 0; j < lanes->steps[i].after_count; j++) {
            if (lanes->steps[i].after[j] == index && i != index + 1)
                return false;
            queues |= lanes->steps[i].after[j] == index;
        }
    return queues;
}

// The name of a call says more than a bare "copy" or "fill".
static const char *step_words(const Lanes *lanes, int index)
{
    const char *what = lanes->steps[index].what;
    return index > 0 && lanes->numbers[index - 1] == 0 && !strchr(what, ' ') ? lanes->steps[index - 1].what
                                                                             : what;
}

static void add_step(Text *text, Lanes *lanes, int index)
{
    const TimelineStep *step = &lanes->steps[index];
    int lane = step->lane;
    if (!has_lane(lanes, lane))
        return;
    if (lanes->numbers[index] == 0) {
        lanes->latest[lane] = index;
        return;
    }
    int line = picture_line(step->site);
    bool racing = step->racing;
    Style style = racing ? racing_style(lanes, line) : STYLE_PLAIN;
    g_autoptr(GString) other_edges = g_string_new(NULL);
    unsigned arrows = sort_edges(lanes, step, other_edges);

    g_autoptr(Text) words = text_new_like(text, text->width);
    text_add(words, style, step_words(lanes, index));
    if (line)
        text_addf(words, STYLE_FAINT, ", line %d", line);
    if (step->repeats > 1)
        text_addf(words, STYLE_NOTE, " (one of %d such calls)", step->repeats);
    text_add(words, STYLE_PASS, other_edges->str);
    text_end_line(words);
    int column = lane_column(lanes, lanes->lanes - 1) + 3;
    g_autoptr(Text) rows = text_new_like(text, MAX(text->width - column, 8));
    text_add_wrapped(rows, text_line(words, 0));

    text_addf(text, racing ? style : STYLE_FAINT, "%2d", lanes->numbers[index]);
    GraphRow row = {lane, style, racing ? GLYPH_WRONG : GLYPH_STEP, arrows,
                    arrows ? 0 : early_edges(lanes, index, lane)};
    add_graph_row(text, lanes, &row);
    for (int i = 0; i < text_height(rows); i++) {
        add_rails(text, lanes, i > 0 ? lanes->lanes : 0);
        text_pad_to(text, column);
        text_add_slice(text, text_line(rows, i), 0, rows->width);
        text_end_line(text);
    }
    lanes->latest[lane] = index;
    if (racing && lanes->racing_count < 2)
        lanes->racing[lanes->racing_count++] = lanes->numbers[index];
}

void picture_lanes(Text *text, const Finding *finding)
{
    const FindingTimeline *timeline = finding->timeline;
    if (!timeline || timeline->lane_count == 0 || timeline->step_count == 0)
        return;
    int steps = (int)timeline->step_count;
    g_autofree int *numbers = g_new(int, steps);
    Lanes lanes = {.finding = finding,
                   .numbers = numbers,
                   .steps = timeline->steps,
                   .step_count = steps,
                   .lanes = (int)MIN(timeline->lane_count, MOST_LANES)};
    for (int lane = 0; lane < lanes.lanes; lane++)
        lanes.latest[lane] = -1;
    for (int i = 0, shown = 0; i < steps; i++)
        numbers[i] = only_queues_next(&lanes, i) ? 0 : ++shown;

    glyph_heading(text, "Timeline");
    add_names(text, &lanes);
    for (int i = 0; i < steps; i++)
        if (i >= steps - MOST_STEPS || timeline->steps[i].racing)
            add_step(text, &lanes, i);
    text_gap(text);
    if (lanes.racing_count == 2 && finding->severity == SEVERITY_ERROR) {
        text_addf(text, STYLE_FAIL, "%s ", glyph(text, GLYPH_WRONG));
        text_paragraphf(text, STYLE_FAIL, "Nothing orders step %d and step %d.", lanes.racing[0],
                        lanes.racing[1]);
    }
    text_paragraph(text, STYLE_FAINT, "Order runs down each lane and along the arrows.");
}
