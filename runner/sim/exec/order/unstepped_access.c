#include "sim/exec/order/unstepped_access.h"

#include "sim/events/events.h"
#include "sim/exec/order/stepping.h"

static Cast *cast;

static void note(const EventSource *source, unsigned lane, MemoryTarget touched, Opcode op, bool wrote)
{
    uint64_t within = cast->address - (touched.allocation->address + touched.offset);
    const SourceLine *line = within < touched.size ? site_user_line(source->site) : NULL;
    ThreadPlayer *player = line ? cast_player_at(cast, source->warp, lane) : NULL;
    if (!player || !player_is_at_racing_line(player, line, false))
        return;
    player->has_accessed = true;
    player->racing_step = step_log_count();
    uint64_t sizes = cast->size | cast->address | sizeof(uint64_t); // the least of them fits and is aligned
    step_log_whole(source->warp, lane, source->site, op, wrote,
                   (MemoryTarget){touched.allocation, touched.offset + within, sizes & -sizes});
}

static LaneMask players_in(const EventSource *source)
{
    return source->warp->stepped ? source->lanes & source->warp->stepped->logged : 0;
}

static void on_access(const AccessEvent *event)
{
    LaneMask players = players_in(&event->source);
    const Instruction *in = players ? site_instruction(event->source.site) : NULL;
    if (!in || !(instruction_moves_matrix(in) || in->op == OP_MBARRIER))
        return;
    bool wrote = event->kind != ACCESS_LOAD;
    Opcode op = in->op == OP_MBARRIER ? OP_MBARRIER : wrote ? OP_STORE : OP_LOAD;
    EACH_LANE (lane, players)
        note(&event->source, lane, (MemoryTarget){event->allocation, event->offsets[lane], event->size}, op,
             wrote);
}

static void on_mbarrier(const MbarrierEvent *event)
{
    EACH_LANE (lane, players_in(&event->source))
        note(&event->source, lane, (MemoryTarget){event->allocation, event->offset, sizeof(uint64_t)},
             OP_MBARRIER, false);
}

void unstepped_accesses_follow(Cast *followed)
{
    static const Observer observer = {.access = on_access, .mbarrier = on_mbarrier};
    cast = followed;
    events_add_observer(&observer);
}
