#include "warpbook.h"

// Who gets seats depends on the schedule, so the bookings are graded by their properties.
void drive(wb::Case &c)
{
    int groups = c.integer("groups"), capacity = c.integer("seats");
    auto wanted = c.input<int>("wanted", groups);
    auto seats = c.input<int>("seats", 1).fill(capacity);
    auto granted = c.input<int>("granted", groups);
    for (int group = 0; group < groups; group++)
        wanted[group] = group % 3 == 2 ? 1 : 4;

    auto grade = [&](int oversold, int accounted, int refused) {
        c.result("seats sold that do not exist", oversold);
        c.result("seats sold plus seats left", accounted);
        c.result("refused groups that would still fit", refused);
    };
    c.reference([&] { grade(0, capacity, 0); });
    c.attempt([&] {
        c.launch("book", {groups, 1}, wanted, seats, granted);
        seats.fetch();
        granted.fetch();
        int sold = 0, refused = 0;
        for (int group = 0; group < groups; group++) {
            sold += granted[group] ? wanted[group] : 0;
            refused += !granted[group] && wanted[group] <= seats[0];
        }
        grade(sold > capacity ? sold - capacity : 0, sold + seats[0], refused);
    });
}
