// The run's report: findings, measures, and how the run ended.
#include "sim/report/findings.h"
#include "sim/schedule/coverage.h"
#include "sim/schedule/trace.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef void Finisher(void);

static json_t *report_object, *measures_object, *copied_totals;
static LIST(Finisher *) finishers;

static json_t *made_on_demand(json_t **object)
{
    if (!*object)
        *object = json_object();
    return *object;
}

static json_t *measure(json_t *measures, const char *name)
{
    if (!json_object_get(measures, name))
        json_object_set_new(measures, name, json_integer(0));
    return json_object_get(measures, name);
}

static void add_to(json_t *measures, const char *name, int64_t amount)
{
    json_t *value = measure(measures, name);
    json_integer_set(value, json_integer_value(value) + amount);
}

void measure_add(const char *name, int64_t amount)
{
    add_to(made_on_demand(&measures_object), name, amount);
    if (copied_totals)
        add_to(copied_totals, name, amount);
}

void measures_copy_to(json_t *totals)
{
    copied_totals = totals;
}

void measure_most(const char *name, int64_t amount)
{
    json_t *value = measure(made_on_demand(&measures_object), name);
    if (amount > json_integer_value(value))
        json_integer_set(value, amount);
}

void report_set(const char *key, json_t *value)
{
    json_object_set_new(made_on_demand(&report_object), key, value);
}

void report_before_writing(void (*finish)(void))
{
    *LIST_ADD(finishers) = finish;
}

void report_write(bool by_itself)
{
    static bool begun;
    if (begun)
        return;
    begun = true;
    findings_blame(NULL);
    for (size_t i = 0; i < finishers.count; i++)
        finishers.items[i]();
    for (size_t i = 0; i < findings_count(); i++)
        if (findings_at(i)->severity == SEVERITY_ERROR && findings_at(i)->replay_key)
            coverage_note(MATTERS_RACE);
    report_set("ended", json_string(by_itself ? "exit" : "stopped"));
    // A run that had to be stopped has settled the verdict, and the others would take as long to stop.
    report_set("schedules", json_integer(by_itself ? coverage_schedules_wanted() : 1));
    report_set("orders", coverage_json(findings_have_error()));
    char *trace = settings.reports_trace ? trace_text(trace_length()) : NULL;
    if (trace)
        report_set("trace", json_string(trace));
    free(trace);
    report_set("findings", findings_json());
    report_set("measures", json_incref(made_on_demand(&measures_object)));
    // json_dumpfd would make a system call for each token.
    FILE *out = fdopen(settings.report_fd, "w");
    if (out) {
        json_dumpf(report_object, out, JSON_COMPACT);
        fputc('\n', out);
        fflush(out);
    }
}

_Noreturn void report_and_stop(void)
{
    // Unlocked: a suspended host thread may hold the stream's lock.
    fflush_unlocked(stdout);
    report_write(false);
    _exit(1);
}

_Noreturn void stop_unsupported(SiteId site, const char *name)
{
    Finding *finding = finding_open(KIND_UNSUPPORTED, SEVERITY_ERROR, site, NO_SITE);
    if (finding) {
        finding_set_message(finding, "The simulator does not support %s, so it could not check this program.",
                            name);
        finding_label(finding, site, "uses %s", name);
    }
    report_and_stop();
}

static _Noreturn void stop_saying(SiteId site, Budget budget, const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    Finding *finding = finding_open(KIND_LIMIT, SEVERITY_ERROR, site, NO_SITE);
    if (finding) {
        finding_set_message(finding, "%s", text);
        finding_label(finding, site, "stopped here");
        finding->hazard = true;
        finding->budget = budget;
    }
    report_and_stop();
}

_Noreturn void stop_at_limit(SiteId site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop_saying(site, BUDGET_NONE, format, arguments);
}

_Noreturn void(stop_over_budget)(SiteId site, Budget budget, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop_saying(site, budget, format, arguments);
}
