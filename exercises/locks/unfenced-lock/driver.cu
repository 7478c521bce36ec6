#include "warpbook.h"
#include <algorithm>
#include <vector>

void drive(wb::Case &c)
{
    int teams = c.integer("teams"), players = c.integer("players");
    auto points = c.input<int>("points", teams, players).random(1, 999);
    auto best = c.inout<int>("best", 3);
    auto mutex = c.inout<int>("mutex", 1);

    c.reference([&] {
        std::vector<int> totals(teams + 3);
        for (int i = 0; i < teams * players; i++)
            totals[i / players] += points[i];
        std::sort(totals.rbegin(), totals.rend());
        std::copy_n(totals.begin(), 3, best.begin());
    });
    c.attempt([&] { c.launch("rank_teams", {teams, players, 1024}, points, best, mutex); });
}
