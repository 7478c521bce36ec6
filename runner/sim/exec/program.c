// The loaded program: where its variables live, what each kernel can reach, and its call paths.
#include "sim/alu/alu.h"
#include "sim/base/matrix.h"
#include "sim/check/observer.h"
#include "sim/exec/instructions.h"
#include "sim/measure/block_order.h"

#include <stdlib.h>
#include <string.h>

DeviceState device;

static Allocation *(*allocate_managed)(size_t size);

static void stop_at_own_limit(const char *message, bool is_memory)
{
    stop_over_budget(NO_SITE, is_memory ? BUDGET_MEMORY : BUDGET_NONE, "%s", message);
}

__attribute__((constructor)) static void set_limit_handler(void)
{
    sim_set_limit_handler(stop_at_own_limit);
}

void device_set_managed_allocator(Allocation *(*allocate)(size_t size))
{
    allocate_managed = allocate;
}

uint64_t device_nanoseconds(void)
{
    return device.instructions + device.slept_nanoseconds;
}

void device_memory_changed(void)
{
    device.changes++;
}

static void *place_variable(void *context, PtxVariable *variable)
{
    (void)context;
    static uint64_t next_slot = DYNAMIC_SHARED_SLOT + 1;
    if (variable->space == SPACE_SHARED) {
        uint64_t slot = variable->is_dynamic ? DYNAMIC_SHARED_SLOT : next_slot++;
        if (slot >> (32 - SHARED_SLOT_BITS))
            stop_unsupported(NO_SITE, "more than 8,000 __shared__ variables in one program");
        variable->address = slot << SHARED_SLOT_BITS | SHARED_SLOT_START;
        return NULL;
    }
    if (variable->size > settings.max_memory)
        stop_over_budget(NO_SITE, BUDGET_MEMORY,
                         "A device variable of %zu bytes is past the simulator's memory limit.",
                         variable->size);
    Allocation *allocation =
        variable->is_managed && allocate_managed
            ? allocate_managed(variable->size)
            : memory_allocate(variable->space == SPACE_CONST ? MEMORY_CONSTANT : MEMORY_DEVICE,
                              variable->size, NO_SITE);
    allocation->variable = variable;
    variable->address = allocation->address;
    memset(allocation->bytes, 0, allocation->size);
    memory_define(allocation, 0, allocation->size);
    return allocation->bytes;
}

PtxProgram *device_program(void)
{
    static PtxProgram *program;
    if (!program) {
        program = ptx_program_new((PtxLoader){place_variable, NULL, gpu_target_admit});
        events_add_observer(&RACE_CHECKER);
        events_add_observer(&ASYNC_COPY_CHECKER);
        events_add_observer(&WAIT_RECORDER);
        events_add_observer(&COUNTS_OBSERVER);
        counts_declare_measures();
    }
    return program;
}

static void survey_instruction(KernelCode *kernel, const Instruction *in)
{
    bool releases = in->order == ORDER_RELEASE || in->order == ORDER_ACQ_REL;
    kernel->has_release |= in->op == OP_FENCE || in->op == OP_MBARRIER ||
                           ((in->op == OP_STORE || in->op == OP_ATOMIC) && releases);
    kernel->has_wgmma |= in->op == OP_MATRIX && in->mode == MATRIX_ASYNC_MULTIPLY;
    kernel->has_release |= kernel->has_wgmma || in->op == OP_BULK_COPY || in->op == OP_ASYNC_STORE ||
                           in->op == OP_CLUSTER_BARRIER;
    kernel->has_block_fence |= in->op == OP_FENCE && in->mode == FENCE_SEQUENTIAL && in->scope == SCOPE_CTA;
    kernel->has_unordered_signal |= (in->op == OP_WARP && in->mode != WARP_SYNC) || in->op == OP_MATRIX ||
                                    in->op == OP_ACTIVE_MASK || in->op == OP_MBARRIER ||
                                    in->op == OP_CLUSTER_BARRIER;
    kernel->has_cas |= in->op == OP_ATOMIC && alu_atomic_is_compare_and_swap(in);
    kernel->calls_through_pointers |= in->op == OP_CALL && !in->call->callee;
    kernel->has_barrier |=
        in->op == OP_BARRIER || in->op == OP_CLUSTER_BARRIER || (in->op == OP_WARP && in->mode == WARP_SYNC);
}

static bool is_first_visit(Table *visited, void *thing)
{
    void **slot = table_slot(visited, (uintptr_t)thing, 0);
    bool is_first = !*slot;
    *slot = thing;
    return is_first;
}

static void survey(KernelCode *kernel, PtxFunction *function)
{
    if (function->is_external || !is_first_visit(&kernel->visited, function))
        return;
    ptx_decode(function);
    if (settings.measures_efficiency)
        block_order_restore(function);
    for (size_t i = 0; i < function->shared_count; i++)
        if (is_first_visit(&kernel->visited, function->shared[i])) {
            *LIST_ADD(kernel->shared) = function->shared[i];
            if (!function->shared[i]->is_dynamic && !function->shared[i]->is_reserved)
                kernel->static_shared_bytes += function->shared[i]->size;
        }
    for (const Instruction *in = function->code; in < function->code + function->code_length; in++) {
        survey_instruction(kernel, in);
        if (in->op == OP_CALL && in->call->callee)
            survey(kernel, in->call->callee);
    }
}

// Decoding a function can take further addresses, so a kernel is surveyed again when there are more.
static void survey_pointers(KernelCode *kernel)
{
    for (PtxFunction *function; kernel->calls_through_pointers &&
                                (function = ptx_address_taken(device_program(), kernel->pointers_surveyed));
         kernel->pointers_surveyed++)
        if (!function->is_kernel)
            survey(kernel, function);
}

const KernelCode *kernel_of(PtxFunction *function)
{
    static Table kernels;
    void **slot = table_slot(&kernels, (uintptr_t)function, 0);
    if (!*slot) {
        KernelCode *kernel = *slot = sim_zeroed(sizeof *kernel);
        kernel->entry.function = function;
        survey(kernel, function);
    }
    survey_pointers(*slot);
    return *slot;
}

size_t kernel_static_shared_bytes(PtxFunction *kernel)
{
    return kernel_of(kernel)->static_shared_bytes;
}

unsigned kernel_blocks_per_multiprocessor(PtxFunction *kernel, unsigned block_threads, size_t dynamic_shared)
{
    const GpuTarget *gpu = gpu_target();
    if (!block_threads || block_threads > MAX_THREADS_PER_BLOCK)
        return 0;
    size_t shared = kernel_static_shared_bytes(kernel) + dynamic_shared + gpu->reserved_shared_per_block;
    unsigned by_threads =
        gpu->threads_per_multiprocessor / WARP_SIZE / ((block_threads + WARP_SIZE - 1) / WARP_SIZE);
    unsigned by_shared = gpu->shared_per_multiprocessor / shared;
    unsigned blocks = by_threads < by_shared ? by_threads : by_shared;
    return blocks < gpu->blocks_per_multiprocessor ? blocks : gpu->blocks_per_multiprocessor;
}

// A recursive call takes the site of its first round, or sites would multiply with the depth.
static SiteId site_of_call(const CallFrame *caller, const Instruction *call)
{
    for (const CallFrame *outer = caller; outer; outer = outer->caller)
        if (outer->call == call)
            return outer->site;
    return site_on_device(caller->site, call);
}

// nvcc links libdevice's functions in with no source lines, and with the names of C functions.
static bool is_math_library(const PtxFunction *function)
{
    return !function->where->file && strncmp(function->symbol, "_Z", 2) != 0;
}

const CallFrame *frame_of_call(const CallFrame *caller, const Instruction *call, PtxFunction *callee)
{
    static Table frames;
    void **slot = table_slot(&frames, (uintptr_t)caller, hash_mix((uintptr_t)callee, 0) ^ (uintptr_t)call);
    if (LIKELY(*slot))
        return *slot;
    ptx_decode(callee);
    CallFrame *frame = *slot = sim_zeroed(sizeof *frame);
    *frame = (CallFrame){
        .caller = caller,
        .call = call,
        .function = callee,
        .site = site_of_call(caller, call),
        .depth = caller->depth + 1,
        .register_base = caller->register_base + caller->function->register_count,
        .loop_depth = caller->loop_depth + call->loop_depth,
        .local_base = caller->local_base + caller->function->local_bytes / 8,
    };
    if (is_math_library(callee))
        frame->library_call = caller->library_call ? caller->library_call : frame;
    frame_note_narrow_atomic(frame);
    frame_measure_stack(frame);
    return frame;
}
