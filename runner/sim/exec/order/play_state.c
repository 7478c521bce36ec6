#include "sim/exec/order/play_state.h"

#include "sim/exec/scheduling.h"
#include "sim/schedule/play.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_VALUES = 8, MOST_LOGGED = 200 };

static size_t move_start;

void play_state_begin_move(void)
{
    move_start = step_log_count();
}

static json_t *taken_text(char *text)
{
    json_t *json = text_json(text);
    free(text);
    return json;
}

static LaneMask lanes_at_barrier(const Warp *warp, uint32_t number)
{
    LaneMask lanes = 0;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        lanes |= group->state == GROUP_AT_BARRIER && group->awaits == number ? group->lanes : 0;
    return lanes;
}

static LaneMask lanes_awaited(const Warp *warp, const ThreadPlayer *player, const LaneGroup *waiting)
{
    if (waiting->state == GROUP_AT_BARRIER)
        return warp->block == player->warp->block ? warp->live & ~lanes_at_barrier(warp, waiting->awaits) : 0;
    return warp == player->warp ? warp->live & waiting->awaits & ~waiting->lanes : 0;
}

// Names another player if it can, since the learner can move that one.
static char *spell_wait(const Cast *cast, const ThreadPlayer *player, const LaneGroup *waiting)
{
    const Block *block = player->warp->block;
    unsigned missing = 0;
    ThreadName name = {0};
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block;
         warp++) {
        LaneMask lanes = lanes_awaited(warp, player, waiting);
        if (lanes && !missing)
            name = thread_name(warp, lanes);
        missing += __builtin_popcount(lanes);
    }
    for (const ThreadPlayer *other = cast->players + cast->count; other-- > cast->players;)
        if (lanes_awaited(other->warp, player, waiting) >> other->lane & 1)
            name = thread_name(other->warp, 1U << other->lane);
    const char *place = waiting->state == GROUP_AT_BARRIER ? "at the barrier" : "at a warp operation";
    if (missing <= 1)
        return sim_format("waits %s%s%s", place, missing ? " for " : "", name.text);
    return sim_format("waits %s for %s and %u more %s", place, name.text, missing - 1,
                      missing == 2 ? "thread" : "threads");
}

static const char *verb_of(const Instruction *in)
{
    return in->op == OP_LOAD     ? "read"
           : in->op == OP_STORE  ? "write"
           : in->op == OP_ATOMIC ? "run an atomic on"
                                 : "use the barrier";
}

static unsigned spell_choices(const Step *step, unsigned lane, char values[MOST_OPTIONS][VALUE_TEXT])
{
    return instruction_accesses_memory(step->in) ? weak_memory_spell_choices(step, lane, values, MOST_OPTIONS)
                                                 : 0;
}

bool play_state_has_choice(const ThreadPlayer *player)
{
    char values[MOST_OPTIONS][VALUE_TEXT];
    Step step = player_step(player);
    for (unsigned i = spell_choices(&step, player->lane, values); i-- > 1;)
        if (strcmp(values[i], values[0]) != 0)
            return true;
    return false;
}

// The line of the user's source that called the function which holds `own`; or NULL.
static const SourceLine *calling_line(SiteId site, const SourceLine *own)
{
    bool is_past = false;
    for (; site; site = site_caller(site))
        for (const SourceLine *line = site_line(site); line; line = line->inlined_at) {
            if (is_past && line->line && line->line != own->line && line->file &&
                strcmp(line->file, own->file) == 0)
                return line;
            is_past |= line == own;
        }
    return NULL;
}

static json_t *options_json(const Step *step, const ThreadPlayer *player, size_t index, const char *element)
{
    char values[MOST_OPTIONS][VALUE_TEXT];
    unsigned count = spell_choices(step, player->lane, values);
    json_t *options = json_array();
    for (unsigned i = 0; i < count || i == 0; i++) {
        bool is_repeat = false;
        for (unsigned newer = 0; newer < i; newer++)
            is_repeat |= strcmp(values[newer], values[i]) == 0;
        if (is_repeat)
            continue;
        char *text = count ? sim_format("see %s = %s%s", element, values[i], i ? ", an old value" : "")
                           : sim_format("%s %s", verb_of(step->in), element);
        json_array_append_new(options, json_pack("{so so*}", "text", taken_text(text), "script",
                                                 play_script((PlayMove){PLAY_MOVE_STEP, index, i})));
    }
    return options;
}

static json_t *player_json(const Cast *cast, size_t index, bool offers_moves)
{
    const ThreadPlayer *player = &cast->players[index];
    const LaneGroup *group = player_group(player);
    json_t *json = json_pack("{ss ss ss}", "name", thread_name(player->warp, 1U << player->lane).text,
                             "status", group ? "waiting" : "ended", "doing",
                             !group                                                  ? "has ended"
                             : group->state == GROUP_YIELDED || player_spins(player) ? "spins"
                                                                                     : "is running");
    if (!group)
        return json;
    Step step = group_step(player->warp, group);
    step.lanes = 1U << player->lane;
    const SourceLine *line = site_user_line(step_site(&step));
    if (line)
        json_object_update_new(json, json_pack("{so si}", "file", text_json(line->file), "line", line->line));
    const SourceLine *caller = line ? calling_line(step_site(&step), line) : NULL;
    if (caller)
        json_object_set_new(json, "caller", json_integer(caller->line));
    if (group->state == GROUP_AT_BARRIER || group->state == GROUP_AT_WARP_OP ||
        group->state == GROUP_AT_WARPGROUP)
        json_object_set_new(json, "doing", taken_text(spell_wait(cast, player, group)));
    if (group->state == GROUP_AT_CLUSTER_BARRIER)
        json_object_set_new(json, "doing", json_string("waits at the cluster's barrier"));
    MemoryTarget target = group->state == GROUP_HELD && step.in->op != OP_BRANCH
                              ? step_target(&step, player->lane)
                              : (MemoryTarget){0};
    if (!target.allocation)
        return json;
    char element[ELEMENT_TEXT];
    step_log_spell_element(target, element);
    bool spins = player_has_polled_in_vain(player, 1) && player->polled_at == step_site(&step);
    json_object_set_new(json, "spins", json_boolean(spins));
    json_object_set_new(json, "doing",
                        taken_text(spins ? sim_format("spins: it reads %s again and again", element)
                                         : sim_format("will %s %s", verb_of(step.in), element)));
    if (offers_moves)
        json_object_update_new(json, json_pack("{ss so so*}", "status", "ready", "options",
                                               options_json(&step, player, index, element), "run",
                                               play_script((PlayMove){PLAY_MOVE_RUN, index, 0})));
    return json;
}

typedef struct {
    MemoryTarget target;
    unsigned players; // a bit for each one that touches it
    size_t age;       // steps since then
    bool changed;
} ShownValue;

typedef LIST(ShownValue) ShownValues;

static void note_value(ShownValues *values, ShownValue seen)
{
    ShownValue *value = values->items;
    while (value < values->items + values->count &&
           (value->target.allocation != seen.target.allocation || value->target.offset != seen.target.offset))
        value++;
    if (value == values->items + values->count)
        value = LIST_ADD(*values);
    *value =
        (ShownValue){seen.target, value->players | seen.players, seen.age, value->changed || seen.changed};
}

static int shared_and_recent_first(const void *left, const void *right)
{
    const ShownValue *a = left, *b = right;
    int a_is_shared = a->age == 0 || a->players & (a->players - 1),
        b_is_shared = b->age == 0 || b->players & (b->players - 1);
    return a_is_shared != b_is_shared ? b_is_shared - a_is_shared : (a->age > b->age) - (a->age < b->age);
}

static int by_address(const void *left, const void *right)
{
    const MemoryTarget *a = left, *b = right;
    uint64_t first = a->allocation->address + a->offset, second = b->allocation->address + b->offset;
    return (first > second) - (first < second);
}

static size_t player_of(const Cast *cast, const LoggedStep *step)
{
    size_t index = 0;
    while (cast->players[index].thread != step->thread)
        index++;
    return index;
}

static bool spans_blocks(const Cast *cast)
{
    for (size_t i = 1; i < cast->count; i++)
        if (cast->players[i].warp->block != cast->players[0].warp->block)
            return true;
    return false;
}

// Memory that the source has no name for says little, unless there is no other.
static void drop_nameless(ShownValues *values)
{
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (memory_name(values->items[i].target.allocation, (int64_t)values->items[i].target.offset))
            values->items[kept++] = values->items[i];
    values->count = kept ? kept : values->count;
}

static size_t first_shown_step(void)
{
    return step_log_count() > MOST_LOGGED ? step_log_count() - MOST_LOGGED : 0;
}

static json_t *values_json(const Cast *cast)
{
    ShownValues values = {0};
    size_t count = step_log_count();
    for (size_t i = first_shown_step(); i < count; i++) {
        const LoggedStep *step = step_log_at(i);
        if (step->target.allocation && !step->target.allocation->freed)
            note_value(&values, (ShownValue){step->target, 1U << player_of(cast, step), count - i,
                                             i >= move_start && strcmp(step->read, step->written) != 0});
    }
    for (size_t i = 0; i < cast->count; i++) {
        const LaneGroup *group = player_group(&cast->players[i]);
        Step step = group ? group_step(cast->players[i].warp, group) : (Step){0};
        MemoryTarget target = group && group->state == GROUP_HELD && instruction_accesses_memory(step.in)
                                  ? step_target(&step, cast->players[i].lane)
                                  : (MemoryTarget){0};
        if (target.allocation)
            note_value(&values, (ShownValue){target, 1U << i, 0, false});
    }
    drop_nameless(&values);
    json_t *json = json_array();
    if (!values.count)
        return json;
    qsort(values.items, values.count, sizeof(ShownValue), shared_and_recent_first);
    values.count = values.count < MOST_VALUES ? values.count : MOST_VALUES;
    qsort(values.items, values.count, sizeof(ShownValue), by_address);
    for (const ShownValue *value = values.items; value < values.items + values.count; value++) {
        char name[ELEMENT_TEXT], text[VALUE_TEXT];
        step_log_spell_element(value->target, name);
        step_log_spell_value(value->target, text);
        const Block *block = cast->players[__builtin_ctz(value->players)].warp->block;
        if (value->target.allocation->kind == MEMORY_SHARED && spans_blocks(cast))
            snprintf(name + strlen(name), sizeof name - strlen(name), " in block %llu",
                     (unsigned long long)block->index);
        json_array_append_new(
            json, json_pack("{so ss sb}", "name", text_json(name), "value", text, "changed", value->changed));
    }
    free(values.items);
    return json;
}

static json_t *log_json(const Cast *cast)
{
    json_t *log = json_array();
    for (size_t i = first_shown_step(); i < step_log_count(); i++) {
        const LoggedStep *step = step_log_at(i);
        json_t *json = step_log_json(step, step->access.is_stale);
        json_object_set_new(json, "player", json_integer((json_int_t)player_of(cast, step)));
        json_array_append_new(log, json);
    }
    return log;
}

static json_t *others_json(const Launch *launch, const Cast *cast)
{
    unsigned long long others = launch_thread_count(launch) - cast->count;
    if (!others)
        return NULL;
    return json_sprintf("The simulator moves the other %llu threads. Their steps are not listed.", others);
}

void play_state_report(const Launch *launch, const Cast *cast, bool offers_moves)
{
    json_t *players = json_array();
    for (size_t i = 0; i < cast->count; i++)
        json_array_append_new(players, player_json(cast, i, offers_moves));
    report_set("play", json_pack("{so so so sI so* so*}", "players", players, "values", values_json(cast),
                                 "log", log_json(cast), "left_out", (json_int_t)first_shown_step(), "others",
                                 others_json(launch, cast), "finish",
                                 offers_moves ? play_script((PlayMove){.kind = PLAY_MOVE_FINISH}) : NULL));
}
