#include "sim/runtime/signals.h"

#include "sim/runtime/allocations.h"
#include "sim/runtime/debug_info.h"
#include "sim/runtime/names.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"

#include <errno.h>
#include <execinfo.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 1 << 20, NEAR_STACK_BYTES = 1 << 16, NULL_PAGE_BYTES = 1 << 16 };

static pid_t process;
static volatile sig_atomic_t in_device, stop_requested, crashing;

static _Noreturn void stop_out_of_time(SiteId site)
{
    stop_over_budget(site, BUDGET_SECONDS, "The program was still running when its time was up.");
}

void stop_out_of_memory(SiteId site)
{
    stop_over_budget(site, BUDGET_MEMORY,
                     "The host code ran out of memory. Does a loop allocate without end?");
}

bool process_is_forked(void)
{
    return getpid() != process;
}

void signals_enter_device(void)
{
    in_device++;
}

void signals_leave_device(void)
{
    in_device--;
    const Task *oldest = stop_requested ? tasks_oldest_pending() : NULL;
    if (stop_requested)
        stop_out_of_time(oldest ? oldest->work.site : NO_SITE);
}

void signals_give_stack(HostThread *thread)
{
    thread->signal_stack = mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (thread->signal_stack != MAP_FAILED)
        sigaltstack(&(stack_t){.ss_sp = thread->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

void signals_take_stack(HostThread *thread)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    if (thread->signal_stack != MAP_FAILED)
        munmap(thread->signal_stack, SIGNAL_STACK_BYTES);
}

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

static void read_context(const ucontext_t *context, uintptr_t *instruction, uintptr_t *stack)
{
#ifdef __aarch64__
    *instruction = context->uc_mcontext.pc;
    *stack = context->uc_mcontext.sp;
#else
    *instruction = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    *stack = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#endif
}

// The hooks that are linked into the program have no lines, nor has a library.
static bool has_line(uintptr_t return_address)
{
    ScopeChain chain;
    debug_info_scopes(return_address, &chain);
    return chain.count;
}

// Where the program was, or from where it called the code that it was in.
static SiteId interrupted_site(uintptr_t instruction)
{
    if (has_line(instruction + 1))
        return stack_site(instruction + 1);
    void *returns[64];
    int count = backtrace(returns, COUNT_OF(returns));
    for (int i = 0; i < count; i++)
        if (has_line((uintptr_t)returns[i]))
            return stack_site((uintptr_t)returns[i]);
    return stack_site(instruction);
}

static SiteId crash_site(const ucontext_t *context)
{
    uintptr_t instruction = 0, stack = 0;
    read_context(context, &instruction, &stack);
    return interrupted_site(instruction);
}

static void on_stop_request(int number, siginfo_t *details, void *context)
{
    (void)details;
    if (process_is_forked())
        die_of(number);
    if (this_thread != running)
        pthread_kill(running->handle, number);
    else if (in_device && !stop_requested)
        stop_requested = true;
    else
        stop_out_of_time(in_device ? NO_SITE : crash_site(context));
}

static void explain_device_pointer(Finding *finding, uintptr_t address)
{
    finding_set_message(finding, "Host code followed a pointer to device memory, and crashed.");
    finding_set_cause(finding, (Cause){.id = CAUSE_DEVICE_POINTER_ON_HOST});
    const Allocation *allocation = memory_nearest(address);
    if (allocation) {
        finding_label(finding, allocation->allocated_at, "the memory is allocated on the device here");
        finding_set_buffer(finding, allocation, (int64_t)(address - allocation->address), 1);
    }
}

static const char *crash_message(int number, uintptr_t address, uintptr_t stack)
{
    if (number == SIGABRT)
        return "The host code aborted, as it does on a failed assertion or an exception that nothing "
               "catches.";
    if (number == SIGFPE)
        return "The host code crashed on an integer division by zero.";
    if (number == SIGILL || number == SIGTRAP)
        return "The host code ran into a trap, such as the end of a function that should return a value.";
    if (number == SIGSYS)
        return "The host code made a system call that is not allowed here, such as starting another process.";
    if (address - (stack - NEAR_STACK_BYTES) < 2 * NEAR_STACK_BYTES)
        return "The host code ran out of stack: a recursion has no end, or a local array is too large.";
    if (address < NULL_PAGE_BYTES)
        return "The host code crashed on a null or invalid pointer.";
    return "The host code crashed on a pointer to memory that it does not own.";
}

// A race, a failed call or an unwritten value is the likelier fault than the crash that follows it.
static void fold_under_earlier_fault(Finding *crash)
{
    for (size_t i = 0; i < findings_count(); i++)
        if (findings_at(i) != crash && findings_at(i)->severity == SEVERITY_ERROR &&
            findings_at(i)->consequence_of == NO_ROOT)
            finding_fold(crash, findings_at(i));
}

static Finding *report_crash(int number, uintptr_t address, const ucontext_t *context)
{
    if (number == SIGSEGV && address_is_in_arena(address) && findings_have_error())
        return NULL; // the access was reported just before it was made
    uintptr_t instruction = 0, stack = 0;
    read_context(context, &instruction, &stack);
    SiteId site = interrupted_site(instruction);
    Finding *finding = finding_open(KIND_CRASH, SEVERITY_ERROR, site, NO_SITE);
    if (!finding)
        return NULL;
    finding_label(finding, site, "crashed here");
    if (number == SIGSEGV && address_is_on_device(address))
        explain_device_pointer(finding, address);
    else
        finding_set_message(finding, "%s", crash_message(number, address, stack));
    finding->hazard = true;
    return finding;
}

static void on_crash(int number, siginfo_t *details, void *context)
{
    // A failed `new` throws and the program aborts; an unchecked null from the C library is followed.
    bool is_out_of_memory = errno == ENOMEM && !running->asked_for_absurd_size;
    if (process_is_forked() || !this_thread || crashing > 1)
        die_of(number);
    if (crashing++)
        report_and_stop(); // the program had damaged more than itself
    if (is_out_of_memory)
        stop_out_of_memory(in_device ? NO_SITE : crash_site(context));
    if (in_device)
        stop_unsupported(NO_SITE, "this program, which made the simulator itself fail");
    uintptr_t address = (uintptr_t)details->si_addr;
    Finding *crash = report_crash(number, address, context);
    // The crash may come of a value that queued work has yet to store, and then that race is the finding to
    // give.
    if (number != SIGSYS)
        tasks_run_without_host();
    if (crash && number != SIGSYS && !address_is_on_device(address))
        fold_under_earlier_fault(crash);
    report_and_stop();
}

void signals_catch(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
    struct sigaction crash = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    struct sigaction stop = {.sa_sigaction = on_stop_request,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    process = getpid();
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i], &crash, NULL);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGXCPU, &stop, NULL);
}
