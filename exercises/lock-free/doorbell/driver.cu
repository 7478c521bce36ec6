#include "warpbook.h"

void drive(wb::Case &c)
{
    auto acts = c.input<int>("acts", 2);
    auto asleep = c.input<int>("asleep", 1), job = c.input<int>("job", 1);
    auto noticed = c.input<int>("noticed", 2);
    acts[0] = c.integer("worker");
    acts[1] = c.integer("sender");

    auto grade = [&](int either) { c.result("whether the worker saw a job or the sender rang", either); };
    c.reference([&] { grade(acts[0] && acts[1]); });
    c.attempt([&] {
        c.launch("doorbell", {2, 1}, acts, asleep, job, noticed);
        noticed.fetch();
        grade(noticed[0] || noticed[1]);
    });
}
