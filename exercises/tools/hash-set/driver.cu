#include "warpbook.h"
#include <algorithm>

constexpr int ROOM = 2, BUCKETS = 2;

struct Bucket {
    int mutex, count, keys[ROOM];
};

// A case has repeated keys or too many keys, never both: the outcomes would then depend on the schedule.
void drive(wb::Case &c)
{
    int n = c.integer("n"), different = c.integer("different"), first = 2 * c.random(1, 400);
    int apart = c.integer("apart", 1);
    auto keys = c.input<int>("keys", n);
    auto table = c.input<Bucket>("table", BUCKETS);
    auto outcomes = c.inout<int>("outcomes (added, known, full)", 3);
    for (int i = 0; i < n; i++)
        keys[i] = first + i * different / n * apart;

    int added = std::min(different, BUCKETS * ROOM);
    auto grade = [&](int stored, int locked) {
        c.result("keys in the table", stored);
        c.result("locks left closed", locked);
    };
    c.reference([&] {
        outcomes[0] = added;
        outcomes[1] = n - different;
        outcomes[2] = different - added;
        grade(added, 0);
    });
    c.attempt([&] {
        c.launch("insert_all", {n, 1}, keys, table, BUCKETS, outcomes);
        table.fetch();
        int stored = 0, locked = 0;
        for (int key = first; key < first + different * apart; key += apart) {
            const Bucket &bucket = table[key % BUCKETS];
            stored += std::count(bucket.keys, bucket.keys + std::clamp(bucket.count, 0, ROOM), key);
        }
        for (const Bucket &bucket : table)
            locked += bucket.mutex != 0;
        grade(stored, locked);
    });
}
