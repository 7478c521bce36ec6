// Passes on what the simulator says while it runs: how far it is, and each fault that it finds.
#pragma once
#include "judge/subject/built_program.h"

typedef struct {
    const BuiltProgram *program;
    RunProgress now;
    char *kernel;
    size_t read;                             // bytes of the stream
    gint64 first_seen_at, first_seen_blocks; // of this launch
} ProgressReader;

// For Process.on_poll, whose `data` is a ProgressReader that has its program and its run's number.
void progress_poll(const GString *stream, void *data);
void progress_reader_clear(ProgressReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgressReader, progress_reader_clear)
