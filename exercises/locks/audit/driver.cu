#include "warpbook.h"

void drive(wb::Case &c)
{
    int clerks = c.integer("clerks"), auditors = c.integer("auditors");
    auto state = c.inout<int>("state", 1).fill(c.integer("inside"));
    auto accounts = c.inout<int>("accounts", 2).random(30, 99);
    auto totals = c.output<int>("totals", auditors);

    c.reference([&] {
        totals.fill(accounts[0] + accounts[1]);
        accounts[0] -= 10 * clerks;
        accounts[1] += 10 * clerks;
    });
    c.attempt([&] { c.launch("bank", {clerks + auditors, 1}, auditors, state, accounts, totals); });
}
