#include "sim/events/events.h"

#include <assert.h>

enum { MOST_OBSERVERS = 15 };

const Observer *event_observers[MOST_OBSERVERS + 1];

void events_add_observer(const Observer *observer)
{
    size_t count = 0;
    while (event_observers[count])
        count++;
    assert(count < MOST_OBSERVERS);
    event_observers[count] = observer;
}
