// The functions that the driver supplies to kernels, and the ways in which a kernel crashes.
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"

#include <stdlib.h>

enum { HEAP_GRAIN = 16, LONGEST_ASSERTION = 300 };

static size_t heap_size = 8 << 20, heap_used;

void device_set_heap_size(size_t bytes)
{
    heap_size = bytes;
}

void launch_crash(const Step *step, int error, const char *label, const char *message, Cause cause)
{
    step_launch(step)->error = error;
    Finding *finding = finding_open(KIND_CRASH, SEVERITY_ERROR, step_site(step), NO_SITE);
    if (!finding)
        return;
    finding_set_message(finding, "%s", message);
    finding_set_cause(finding, cause);
    finding_label(finding, step_site(step), "%s %s", thread_name(step->warp, step->lanes).text, label);
    finding->hazard = true;
}

void exec_trap(const Step *step)
{
    const Launch *launch = step_launch(step);
    bool lacks_grid = launch->wanted_grid_workspace && !launch->grid_workspace;
    launch_crash(step, ERROR_TRAP, "traps here",
                 lacks_grid ? "A grid-wide sync() aborts the kernel, because it was not started by "
                              "cudaLaunchCooperativeKernel."
                            : "A thread executes a trap, which aborts the kernel.",
                 (Cause){.id = lacks_grid ? CAUSE_LAUNCH_NOT_COOPERATIVE : CAUSE_KERNEL_ABORTS});
}

static uint64_t argument(const Step *step, unsigned index, unsigned lane)
{
    const Call *call = step->in->call;
    if (index >= call->argument_count)
        return 0;
    Value value = register_read(step->warp, step->frame, call->arguments[index], lane);
    if (value.undefined)
        report_undefined(step, value.origin, "it is passed to the device's library");
    return value.bits;
}

static size_t heap_cost(size_t size)
{
    return (size + HEAP_GRAIN - 1) / HEAP_GRAIN * HEAP_GRAIN;
}

static uint64_t call_malloc(const Step *step, unsigned lane)
{
    uint64_t size = argument(step, 0, lane);
    if (size > heap_size || heap_used + heap_cost(size) > heap_size)
        return 0;
    heap_used += heap_cost(size);
    return memory_allocate(MEMORY_HEAP, size ? size : 1, step_site(step))->address;
}

static void report_bad_free(const Step *step, const Allocation *freed_before)
{
    SiteId site = step_site(step);
    Finding *finding =
        finding_open(freed_before ? KIND_USE_AFTER_FREE : KIND_OUT_OF_BOUNDS, SEVERITY_ERROR, site, NO_SITE);
    if (!finding)
        return;
    finding_set_message(finding, "A kernel frees %s.",
                        freed_before ? "the same memory twice"
                                     : "a pointer that malloc or new in a kernel did not give");
    finding_label(finding, site, "%s frees it", thread_name(step->warp, step->lanes).text);
    if (freed_before)
        finding_label(finding, freed_before->freed_at, "already freed here");
    finding_set_cause(finding, (Cause){.id = CAUSE_BAD_FREE_IN_KERNEL});
    finding->hazard = true;
}

static uint64_t call_free(const Step *step, unsigned lane)
{
    uint64_t address = argument(step, 0, lane);
    Allocation *allocation = address ? memory_find(address) : NULL;
    bool is_heap = allocation && allocation->kind == MEMORY_HEAP && allocation->address == address;
    if (is_heap && !allocation->freed) {
        // Freeing conflicts with every access, as a write of all the bytes does.
        AccessEvent event = {
            .source = step_event_source(step, 1U << lane),
            .kind = ACCESS_STORE,
            .allocation = allocation,
            .offsets = (uint64_t[WARP_SIZE]){0},
            .size = allocation->size,
            .by_library = true,
        };
        EMIT(access, &event);
        heap_used -= heap_cost(allocation->size) < heap_used ? heap_cost(allocation->size) : heap_used;
        memory_free(allocation, event.source.site);
    } else if (address) {
        report_bad_free(step, is_heap ? allocation : NULL);
    }
    return 0;
}

static uint64_t call_printf(const Step *step, unsigned lane)
{
    if (step_launch(step)->is_searched) // it would print once for each order
        return 0;
    return (uint32_t)exec_printf(step, lane, argument(step, 0, lane), argument(step, 1, lane));
}

static uint64_t call_assert_fail(const Step *step, unsigned lane)
{
    char condition[LONGEST_ASSERTION] = {0};
    uint64_t address = argument(step, 0, lane);
    for (size_t i = 0; i + 1 < sizeof condition; i++)
        if (!(condition[i] = (char)lane_load(step, lane, address + i, 1, "it is printed")))
            break;
    char *message = sim_format("The assertion `%s` fails in a kernel.", condition);
    launch_crash(step, ERROR_ASSERT, "fails this assertion", message, (Cause){.id = CAUSE_KERNEL_ABORTS});
    free(message);
    return 0;
}

static uint64_t call_pure_virtual(const Step *step, unsigned lane)
{
    (void)lane;
    launch_crash(step, ERROR_TRAP, "calls it here", "A thread calls a pure virtual function.",
                 (Cause){.id = CAUSE_BAD_FUNCTION_POINTER});
    return 0;
}

typedef uint64_t Builtin(const Step *step, unsigned lane);

static Builtin *find_builtin(const char *symbol)
{
    static const struct {
        const char *symbol;
        Builtin *call;
    } BUILTINS[] = {{"malloc", call_malloc},
                    {"free", call_free},
                    {"vprintf", call_printf},
                    {"__assertfail", call_assert_fail},
                    {"__cxa_pure_virtual", call_pure_virtual}};
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (!strcmp(symbol, BUILTINS[i].symbol))
            return BUILTINS[i].call;
    return NULL;
}

void exec_builtin(const Step *step, const PtxFunction *callee)
{
    step_launch(step)->has_side_effects = true;
    Builtin *builtin = find_builtin(callee->symbol);
    if (!builtin) {
        bool is_runtime = strstr(callee->symbol, "cuda");
        stop_unsupported(step_site(step), sim_format(is_runtime ? "dynamic parallelism (%s in a kernel)"
                                                                : "the device function %s",
                                                     callee->symbol));
    }
    const Call *call = step->in->call;
    EACH_LANE (lane, step->lanes) {
        if (step_launch(step)->error)
            return;
        Step own = {step->warp, step->frame, step->in, 1U << lane};
        Value result = {builtin(&own, lane), 0, NO_SITE};
        if (call->result_count)
            register_write(step->warp, step->frame, call->results[0], lane, result);
    }
    device.changes++;
}
