// Streams and events as the program sees them, and the host's waits for them.
#pragma once
#include "sim/runtime/cuda/api.h"
#include "sim/runtime/tasks.h"

Stream *stream_new(StreamKind kind, char *name); // takes the name

// Resolves the null stream as the current call means it.
CudaError stream_find(void *handle, Stream **stream);
Stream *stream_of_handle(void *handle); // NULL if it is none

// Adds what the stream's next task must follow, given the legacy stream's ties.
void stream_add_implicit_waits(const Stream *stream, TaskList *tasks);

// Queues the work, or captures it. `queued` may be NULL, and receives NULL for captured work.
CudaError stream_submit(Stream *stream, const Work *work, Task **queued);

// Queues it with no ties and no capture, as in a graph's launch.
Task *stream_queue(Stream *stream, const Work *work, TaskList after);

// Lets the device catch up if the queue is long, and others have a turn if the schedule wants it.
void streams_pace(void);

typedef struct {
    TaskList tasks; // taken
    Stream *stream;
    CudaEvent *event;
} HostWait;

// Holds the host until the tasks are done, and orders it after them. Gives the sticky error.
CudaError host_wait(HostWait wait);
CudaError host_wait_for_task(Task *task);
CudaError host_wait_for_device(void);

// The same wait if the tasks are done, else cudaErrorNotReady.
CudaError host_query(HostWait wait);
