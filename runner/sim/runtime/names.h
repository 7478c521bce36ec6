// What messages and pictures call streams, events, buffers and work. The text is never freed.
#pragma once
#include "sim/report/findings.h"
#include "sim/runtime/tasks.h"

const char *stream_name(const Stream *stream);  // in a sentence: "stream `upload`", "the default stream"
const char *stream_label(const Stream *stream); // over a column: "upload", "default stream"
const char *thread_label(const HostThread *thread);
const char *event_name(CudaEvent *event);  // "event `filled[0]`", "the event"
const char *event_label(CudaEvent *event); // "filled[0]", "event"
const char *task_title(const Task *task);  // "kernel scale", "cudaMemcpyAsync"

// Sets the finding's object and subject. Where host code has a name for the memory, the object has it too.
void finding_set_buffer(Finding *finding, const Allocation *allocation, int64_t offset, size_t size);
