#include "warpbook.h"
#include <algorithm>
#include <vector>

constexpr int EXPERTS = 8, THREADS = 64;

void drive(wb::Case &c)
{
    int tokens = c.integer("tokens"), capacity = c.integer("capacity");
    auto scores = c.input<int>("scores", tokens, EXPERTS).random(0, 99);
    auto queues = c.input<int>("queues", EXPERTS, capacity).fill(-1);
    auto finished = c.input<int>("finished", 1);
    auto loads = c.inout<int>("loads", EXPERTS);
    auto summary = c.output<int>("summary", 2);

    // Expert 3 is popular, so that its queue overflows.
    std::vector<int> favourite(tokens);
    for (int token = 0; token < tokens; token++) {
        scores(token, 3) += token % 3 ? 0 : 100;
        favourite[token] =
            std::max_element(&scores(token, 0), &scores(token, 0) + EXPERTS) - &scores(token, 0);
    }

    // Which tokens a full queue keeps depends on the schedule, so only their number is graded.
    std::vector<int> queued(EXPERTS);
    auto grade = [&] {
        c.result("right and distinct tokens at the front of each queue", queued.data(), EXPERTS);
    };
    c.reference([&] {
        for (int expert : favourite)
            queued[expert] = std::min(++loads[expert], capacity);
        summary[0] = *std::max_element(loads.begin(), loads.end());
        summary[1] = tokens;
        for (int count : queued)
            summary[1] -= count;
        grade();
    });
    c.attempt([&] {
        c.launch("route", {c.integer("blocks"), THREADS, 1024}, scores, tokens, capacity, loads, queues,
                 finished, summary);
        queues.fetch();
        for (int expert = 0; expert < EXPERTS; expert++)
            for (int &slot = queued[expert]; slot < capacity; slot++) {
                int token = queues(expert, slot);
                if (token < 0 || token >= tokens || favourite[token] != expert)
                    break;
                favourite[token] = -1;
            }
        grade();
    });
}
